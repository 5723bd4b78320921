// Package jq is the shell's jq. gojq parses and checks each program, and supplies most of the functions.
package jq

import (
	"cmp"
	"errors"
	"strings"

	"github.com/itchyny/gojq"

	"tabwright/sandbox/builtin/shell/proc"
	"tabwright/sandbox/builtin/sys"
)

// Exit codes.
const (
	falsy      = 1
	badUsage   = 2
	badProgram = 3
	badInput   = 4
	failed     = 5
)

// Programs returns jq as a program for the kernel.
func Programs() map[string]sys.Program {
	return map[string]sys.Program{"jq": proc.Program("jq", Main, nil)}
}

// Main runs jq.
func Main(p *proc.Proc) int {
	p.Trouble = badUsage
	named := takeNamed(p)
	f := p.Flags(`r|raw-output j|join-output c|compact-output n|null-input s|slurp R|raw-input e|exit-status
		S|sort-keys a|ascii-output tab indent= f|from-file M|monochrome-output unbuffered args jsonargs`)
	source := readProgram(p, f)
	positional := []any{}
	for ; len(f.Args) > 0 && f.Has("args", "jsonargs"); f.Args = f.Args[1:] {
		positional = append(positional,
			argument(p, "--"+strings.TrimSuffix(f.Last("args", "jsonargs"), "s"), f.Args[0]))
	}
	var globals *scope
	var names []string
	all := named.with("ENV", environment(p)).with("ARGS",
		newObject().with("positional", positional).with("named", named))
	for _, name := range all.keys() {
		globals, names = globals.bind("$"+name, all.get(name)), append(names, "$"+name)
	}
	e := newEvaluator(p, &inputs{p: p, files: proc.OrStdin(f.Args), raw: f.Has("R"), slurp: f.Has("s")})
	defer e.inputs.close()
	program, err := gojq.Parse(source)
	if err == nil {
		err = e.check(program, names)
	}
	if err != nil {
		p.Note("error: %v, in the program:\n%s", err, source)
		return badProgram
	}
	p.Trouble = failed
	return e.run(program, globals, f)
}

func newEvaluator(p *proc.Proc, in *inputs) *evaluator {
	e := &evaluator{p: p, inputs: in, prelude: map[signature]*gojq.FuncDef{}, library: map[signature]*gojq.Code{}}
	prelude, err := gojq.Parse(preludeSource)
	p.Must(err, "internal error")
	for _, def := range prelude.FuncDefs {
		e.prelude[signature{def.Name, len(def.Args)}] = def
	}
	return e
}

func readProgram(p *proc.Proc, f *proc.Flags) (source string) {
	if len(f.Args) == 0 {
		return "."
	}
	if source, f.Args = f.Args[0], f.Args[1:]; f.Has("f") {
		data, err := p.ReadFile(source)
		p.Must(err, "error: Could not open %s", source)
		return proc.Script(data)
	}
	return source
}

// takeNamed removes the options that have both a name and a value, which getopt cannot read.
func takeNamed(p *proc.Proc) *object {
	named, args := newObject(), p.Args
	for p.Args = nil; len(args) > 0; args = args[1:] {
		switch args[0] {
		case "--arg", "--argjson", "--slurpfile", "--rawfile":
			if len(args) < 3 {
				p.Fatal("%s takes two parameters, a name and a value", args[0])
			}
			named.set(args[1], argument(p, args[0], args[2]))
			args = args[2:]
		default:
			p.Args = append(p.Args, args[0])
		}
	}
	return named
}

func argument(p *proc.Proc, option, text string) (v any) {
	var err error
	switch v = text; option {
	case "--argjson", "--jsonarg":
		v, err = fromJSON(text)
	case "--slurpfile", "--rawfile":
		var data []byte
		data, err = p.ReadFile(text)
		if v = string(data); err == nil && option == "--slurpfile" {
			v, err = decodeAll(proc.TrimBOM(data))
		}
	}
	p.Must(err, "%s %s", option, text)
	return v
}

func environment(p *proc.Proc) *object {
	o := newObject()
	for _, setting := range p.Env {
		name, value, _ := strings.Cut(setting, "=")
		o.set(name, value)
	}
	return o
}

func (e *evaluator) run(program *gojq.Query, globals *scope, f *proc.Flags) (status int) {
	show, strict := printer(e.p, f), f.Has("e")
	process := func(in item) error {
		if status = 0; strict {
			status = badInput
		}
		err := e.eval(program, globals, in, func(it item) error {
			if show(it.value); strict {
				status = falsy * proc.Status(truthy(it.value))
			}
			return nil
		})
		if _, ok := errors.AsType[*thrown](err); ok {
			e.p.Note("error (at %v): %v", cmp.Or(e.inputs.name, "<unknown>"), err)
			status, err = failed, nil
		}
		return err
	}
	var err error
	if f.Has("n") {
		err = process(item{})
	} else {
		err = e.inputs.each(process)
	}
	if err != nil {
		e.p.Note("error (at %v): parse error: %v", e.inputs.name, err)
		return badInput
	} else if e.inputs.missed {
		return badUsage
	}
	return status
}

func printer(p *proc.Proc, f *proc.Flags) func(any) {
	s := style{indent: strings.Repeat(" ", min(f.Int("indent", 2), 7)), sorted: f.Has("S"), ascii: f.Has("a")}
	if f.Has("tab") {
		s.indent = "\t"
	} else if f.Has("c") {
		s.indent = ""
	}
	raw, joined := f.Has("r", "j") && !s.ascii, f.Has("j")
	var out []byte
	return func(v any) {
		if text, ok := v.(string); ok && raw {
			out = append(out[:0], text...)
		} else {
			out = s.write(out[:0], v, 0)
		}
		if !joined {
			out = append(out, '\n')
		}
		p.Put(out)
	}
}
