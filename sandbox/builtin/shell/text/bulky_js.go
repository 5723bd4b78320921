package text

import "tabwright/sandbox/builtin/shell/proc"

// In a browser these are programs of their own, which package lazy loads on first use.
func addBulky(proc.Commands) {}
