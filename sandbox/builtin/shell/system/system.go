// Package system holds the utilities that run, list and signal commands, and that describe the machine.
package system

import (
	"slices"
	"strings"

	"tabwright/sandbox/builtin/shell/proc"
)

// Commands returns the utilities by name.
func Commands() proc.Commands {
	return proc.Commands{
		"env": env, "printenv": printenv, "which": which, "xargs": xargs, "timeout": timeout, "nohup": nohup,
		"sleep": sleep, "date": date, "seq": seq, "yes": yes,
		"ps": ps, "pgrep": pgrep, "pkill": pgrep, "curl": curl,
		"uname": uname, "id": id, "whoami": constant(proc.User),
		"hostname": constant(proc.Hostname), "nproc": constant("1"),
	}
}

func constant(text string) proc.Command {
	return func(p *proc.Proc) int {
		p.Flags("").Need(0, 0)
		p.Print(text, "\n")
		return 0
	}
}

func uname(p *proc.Proc) int {
	f := p.Flags("a|all s|kernel-name n|nodename r|kernel-release m|machine o|operating-system")
	f.Need(0, 0)
	var shown []string
	for i, fact := range []string{"Linux", proc.Hostname, "0.0.0-tabwright", "wasm32", "Tabwright"} {
		if f.Has("a", "snrmo"[i:i+1]) || i == 0 && len(f.Given) == 0 {
			shown = append(shown, fact)
		}
	}
	p.Print(strings.Join(shown, " "), "\n")
	return 0
}

func id(p *proc.Proc) int {
	f := p.Flags("u|user g|group G|groups n|name")
	f.Need(0, 0)
	switch {
	case f.Has("n"):
		p.Print(proc.User, "\n")
	case len(f.Given) > 0:
		p.Print(proc.UserID, "\n")
	default:
		p.Printf("uid=%[1]s gid=%[1]s groups=%[1]s\n", proc.UserID+"("+proc.User+")")
	}
	return 0
}

// ownFault is the exit code of a utility that fails before it runs its command.
const ownFault = 125

func env(p *proc.Proc) int {
	p.Trouble = ownFault
	const spec = "+i|ignore-environment u|unset= C|chdir= 0|null S|split-string="
	f := p.Flags(spec)
	if f.Has("S") {
		p.Args = slices.Concat(strings.Fields(f.Value("S", "")), f.Args)
		f = p.Flags(spec)
	}
	if f.Has("i") {
		p.Env = nil
	}
	for _, name := range f.All("u") {
		p.Unsetenv(name)
	}
	for ; len(f.Args) > 0 && strings.Contains(f.Args[0], "="); f.Args = f.Args[1:] {
		name, value, _ := strings.Cut(f.Args[0], "=")
		p.Setenv(name, value)
	}
	if f.Has("C") {
		dir, err := p.Sys.Realpath(p.Path(f.Value("C", "")))
		p.Must(err, "cannot change directory to '%s'", f.Value("C", ""))
		p.Dir = dir
	}
	if len(f.Args) > 0 {
		return p.Fork().Run(f.Args...)
	}
	for _, setting := range p.Env {
		p.Print(setting, string(f.Delimiter("0")))
	}
	return 0
}

func printenv(p *proc.Proc) (status int) {
	f := p.Flags("")
	if len(f.Args) == 0 {
		return env(p)
	}
	for _, name := range f.Args {
		if value, ok := p.LookupEnv(name); ok {
			p.Print(value, "\n")
		} else {
			status = 1
		}
	}
	return status
}

func which(p *proc.Proc) int {
	f := p.Flags("a")
	status := proc.Status(len(f.Args) > 0)
	for _, name := range f.Args {
		found := false
		for file := range p.Executables(name, p.SearchPath()) {
			if !found || f.Has("a") {
				p.Print(file, "\n")
			}
			found = true
		}
		status = max(status, proc.Status(found))
	}
	return status
}

// nohup only runs its command, since there is no terminal to hang up.
func nohup(p *proc.Proc) int {
	p.Trouble = ownFault
	f := p.Flags("+")
	f.Need(1, -1)
	return p.Fork().Run(f.Args...)
}
