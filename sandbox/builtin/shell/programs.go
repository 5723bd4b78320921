// Package shell gathers the built-in sandbox's shell and utilities.
package shell

import (
	"maps"

	"tabwright/sandbox/builtin/shell/bash"
	"tabwright/sandbox/builtin/shell/files"
	"tabwright/sandbox/builtin/shell/proc"
	"tabwright/sandbox/builtin/shell/system"
	"tabwright/sandbox/builtin/shell/text"
	"tabwright/sandbox/builtin/sys"
)

func sets() []proc.Commands {
	return []proc.Commands{bash.Commands(), files.Commands(), system.Commands(), text.Commands()}
}

// Commands returns the shell and every utility, by name.
func Commands() proc.Commands {
	all := proc.Commands{}
	for _, set := range sets() {
		maps.Copy(all, set)
	}
	return all
}

// Programs returns each of Commands as a program for the kernel. They run each other without a new process.
func Programs() map[string]sys.Program {
	commands, programs := Commands(), map[string]sys.Program{}
	for name, command := range commands {
		programs[name] = proc.Program(name, command, commands)
	}
	return programs
}
