// Package builtin starts the built-in sandbox from the page: an opaque frame in
// which a kernel and its processes run in Workers. docs/architecture.md describes it.
package builtin
