package kernel

import (
	"context"
	"maps"
	"slices"
	"strings"

	"tabwright/sandbox"
	"tabwright/sandbox/builtin/sys"
	"tabwright/sandbox/builtin/vfs"
)

// changes holds the paths of the workspace that have changed since they were last asked for.
type changes map[string]change

type change struct {
	existed bool // something had this path when changes were last asked for
	// replaced says that a name came or went here, so that nothing which was
	// known of the paths below it still holds.
	replaced bool
}

// record reports whether the change is one that Changed tells of.
func (all changes) record(kind vfs.ChangeKind, absolute string) bool {
	path, inside := strings.CutPrefix(absolute, sys.Workspace+"/")
	if !inside || kind == vfs.Touched {
		return false
	}
	c, known := all[path]
	if !known {
		if sandbox.InBuildCache(path) {
			return false
		}
		if all.covers(path) {
			return true
		}
		c.existed = kind != vfs.Created
	}
	c.replaced = c.replaced || kind != vfs.Modified
	if kind == vfs.Removed && !c.existed {
		delete(all, path)
	} else {
		all[path] = c
	}
	return true
}

// known has the removal of a path, or of a directory above it, told of even if it came since the last telling.
func (all changes) known(path string) {
	for end := len(path); end > 0; end = strings.LastIndexByte(path[:end], '/') {
		if c, ok := all[path[:end]]; ok {
			c.existed = true
			all[path[:end]] = c
		}
	}
}

// covers reports whether a directory above path will be told of in full.
func (all changes) covers(path string) bool {
	for end := strings.LastIndexByte(path, '/'); end > 0; end = strings.LastIndexByte(path[:end], '/') {
		if all[path[:end]].replaced {
			return true
		}
	}
	return false
}

// Changed returns what has changed since its last call. Its cost does not depend on what has not.
func (k *Kernel) Changed(context.Context) (entries []sandbox.Entry, err error) {
	err = k.locked(func() error {
		for _, path := range slices.Sorted(maps.Keys(k.changes)) {
			if k.changes.covers(path) {
				continue
			}
			c := k.changes[path]
			n, _ := k.tree.Lookup(sys.Workspace+"/"+path, false) // nil says all that matters
			if c.existed && (n == nil || c.replaced && n.IsDir() || entry(path, n).Kind == sandbox.Missing) {
				entries = append(entries, sandbox.Entry{Path: path})
			}
			if n != nil {
				entries = appendEntries(entries, path, n, c.replaced)
			}
		}
		k.changes = changes{}
		return nil
	})
	return entries, err
}

func appendEntries(entries []sandbox.Entry, path string, n *vfs.Node, deep bool) []sandbox.Entry {
	e := entry(path, n)
	if e.Kind == sandbox.Missing || sandbox.InBuildCache(path) {
		return entries
	}
	entries = append(entries, e)
	if deep && n.IsDir() {
		for _, name := range n.Names() {
			entries = appendEntries(entries, path+"/"+name, n.Child(name), true)
		}
	}
	return entries
}
