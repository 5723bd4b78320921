// Package lazy lists the built-in sandbox's programs that are loaded on first use.
package lazy

import "slices"

// GoScript is the script of a program that is written in Go. Its main function calls process.ServeWorker.
const GoScript = "sandbox-go.js"

// A Program names its files as package assets does.
type Program struct {
	Commands []string // each gets a file in /usr/bin
	Script   string   // what its Workers run
	Wasm     string   // if set, compiled once for each sandbox, and given to each Worker
	Data     []string // given to each Worker as Blobs
}

// Programs holds them all, by name.
var Programs = map[string]Program{
	"git": {Commands: []string{"git"}, Script: GoScript, Wasm: "git.wasm"},
	"jq":  {Commands: []string{"jq"}, Script: GoScript, Wasm: "jq.wasm"},
	"python": {
		Commands: []string{"python", "python3", "pip", "pip3"},
		Script:   "sandbox-python.js", Wasm: "python.wasm", Data: []string{"python-library.pack"},
	},
	"typescript-server": {
		Commands: []string{"typescript-language-server"},
		Script:   "sandbox-languages.js", Data: []string{"typescript-server.pack"},
	},
	"pyright": {
		Commands: []string{"pyright", "pyright-langserver"},
		Script:   "sandbox-languages.js", Data: []string{"pyright.pack"},
	},
}

// Files returns all that the program needs.
func (p Program) Files() []string {
	return slices.DeleteFunc(append([]string{p.Script, p.Wasm}, p.Data...), func(name string) bool { return name == "" })
}

// Commands returns the commands of all programs.
func Commands() (names []string) {
	for _, program := range Programs {
		names = append(names, program.Commands...)
	}
	return names
}

// Providing returns the name of the program that has the command, or "".
func Providing(command string) string {
	for name, program := range Programs {
		if slices.Contains(program.Commands, command) {
			return name
		}
	}
	return ""
}
