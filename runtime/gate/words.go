package gate

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// docs/tools.md#verification sends users here for the first two lists.
var (
	noOps = strings.Fields(`true false : echo printf ls pwd cd cat head tail wc sleep date env printenv which type
		whoami uname set unset shift find tree stat du file sort uniq tee touch mkdir rm cp mv kill wait trap mktemp
		seq basename dirname clear return`)
	comparisons = strings.Fields("test [ grep egrep fgrep diff cmp")
	shells      = strings.Fields("sh bash dash zsh jsh")
	// A wrapper runs the rest of its arguments, after its own options.
	wrappers      = strings.Fields("env command exec builtin nice nohup time timeout")
	wrapperOption = regexp.MustCompile(`^(-|\w+=|[\d.]+[smh]?$)`)
	exits         = regexp.MustCompile(`\b(exit|return)\b`)
	// emptyScript matches what `node -e` or `python -c` can be given to do nothing.
	emptyScript = regexp.MustCompile(`^[\s;]*(\d*|pass|true|process\.exit\(0?\)|` +
		`(console\.log|print)\(("[^"]*"|'[^']*'|\d*)\))[\s;]*$`)
)

// wordsOf returns a call's words without their quotes. What is expanded when it runs shows as $.
func wordsOf(call *syntax.CallExpr) (words []string) {
	for _, word := range call.Args {
		var text strings.Builder
		syntax.Walk(word, func(node syntax.Node) bool {
			switch part := node.(type) {
			case *syntax.Lit:
				text.WriteString(strings.ReplaceAll(part.Value, `\`, ""))
			case *syntax.SglQuoted:
				text.WriteString(part.Value)
			case *syntax.Word, *syntax.DblQuoted, nil:
				return true
			default:
				text.WriteString("$")
			}
			return false
		})
		words = append(words, text.String())
	}
	return words
}

// unwrap returns the words of the command that is run in the end, with its bare name first.
func unwrap(words []string) []string {
	for len(words) > 0 {
		if slices.Contains([]string{"/bin", "/usr/bin"}, path.Dir(words[0])) {
			words[0] = path.Base(words[0])
		}
		if !slices.Contains(wrappers, words[0]) {
			break
		}
		if words[0] == "command" && slices.Contains(words, "-v") {
			return []string{"which"}
		}
		for words = words[1:]; len(words) > 0 && wrapperOption.MatchString(words[0]); {
			words = words[1:]
		}
	}
	return words
}

func doesNothing(words []string) bool {
	switch name, args := words[0], words[1:]; {
	case slices.Contains(noOps, name):
		return name != "find" || !slices.Contains(args, "+") // find -exec … + passes on its command's failure
	case len(args) == 1 && (args[0] == "--version" || args[0] == "--help"):
		return true
	case !slices.Contains([]string{"node", "npm", "npx", "python", "python3"}, name):
		return false
	case len(args) == 2 && slices.Contains([]string{"-e", "-p", "-c", "--eval"}, args[0]):
		return emptyScript.MatchString(args[1])
	default:
		return len(args) == 0 || len(args) == 1 && strings.EqualFold(args[0], "-v")
	}
}

func hasFlag(arg string, sign byte, letters string) bool {
	return len(arg) > 1 && arg[0] == sign && arg[1] != '-' && strings.ContainsAny(arg, letters)
}

func takesScript(arg string) bool { return hasFlag(arg, '-', "c") }

// loosens reports whether an argument of set turns off errexit or pipefail, or running anything at all.
func loosens(arg string) bool { return hasFlag(arg, '+', "eo") || hasFlag(arg, '-', "n") }

// simple returns the words of a statement that is one command.
func simple(stmt *syntax.Stmt) []string {
	if call, ok := stmt.Cmd.(*syntax.CallExpr); ok {
		return unwrap(wordsOf(call))
	}
	return nil
}

func onlyCompares(stmt *syntax.Stmt) bool {
	_, isTest := stmt.Cmd.(*syntax.TestClause)
	words := simple(stmt)
	return isTest || len(words) > 0 && slices.Contains(comparisons, words[0])
}

// isNoOp reports whether a statement only prints its own arguments.
func isNoOp(stmt *syntax.Stmt) bool {
	words := simple(stmt)
	return len(words) > 0 && (words[0] == "echo" || words[0] == "printf") &&
		!strings.Contains(strings.Join(words, ""), "$")
}

// passesOn reports whether a statement exits with the code of the one before.
func passesOn(stmt *syntax.Stmt) bool {
	call, ok := stmt.Cmd.(*syntax.CallExpr)
	if !ok || len(call.Args) == 0 || call.Args[0].Lit() != "exit" {
		return false
	}
	if len(call.Args) == 1 {
		return true
	}
	param, ok := call.Args[1].Parts[0].(*syntax.ParamExp)
	return ok && param.Param.Value == "?"
}

// fails reports whether a statement that follows a failure fails too.
func fails(stmt *syntax.Stmt) bool {
	if stmt.Negated || stmt.Background {
		return false
	}
	var inner []*syntax.Stmt
	switch cmd := stmt.Cmd.(type) {
	case *syntax.Block:
		inner = cmd.Stmts
	case *syntax.Subshell:
		inner = cmd.Stmts
	case *syntax.BinaryCmd:
		if cmd.Op == syntax.AndStmt {
			inner = []*syntax.Stmt{cmd.X, cmd.Y}
		}
	}
	if len(inner) > 0 {
		last := inner[len(inner)-1]
		return fails(last) && (len(inner) == 1 || !passesOn(last))
	}
	words := simple(stmt)
	failing := len(words) == 2 && words[0] == "exit" && strings.Trim(words[1], "0$") != ""
	return failing || passesOn(stmt) || slices.Equal(words, []string{"false"})
}
