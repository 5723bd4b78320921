package lsp

import (
	"fmt"
	"strings"
	"testing"

	"tabwright/sandbox"
)

func regular(file string) sandbox.Entry { return sandbox.Entry{Path: file, Kind: sandbox.Regular} }

func brief(findings []Finding) string {
	var lines []string
	for _, f := range findings {
		lines = append(lines, fmt.Sprintf("%s:%d %s %s", f.File, f.From.Line+1, f.Severity, f.Message))
	}
	return strings.Join(lines, "; ")
}

func same(t *testing.T, got any, err error, want string) {
	t.Helper()
	if err != nil || fmt.Sprint(got) != want {
		t.Errorf("got %v, %v; want %s", got, err, want)
	}
}

func fails(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want an error with %q", err, want)
	}
}

func location(uri string, line int) string {
	return fmt.Sprintf(`{"uri":%q,"range":{"start":{"line":%d}}}`, uri, line-1)
}

func TestAFolderIsCheckedWithoutWhatIsNotItsOwn(t *testing.T) {
	_, p, client := withToy(t, map[string]string{
		"a.py": "\ufeffbad one\r\nfine\r\nhint two\r\n", "lib/B.PY": "bad three", "lib/logo.py": "bad\x00",
		"venv/c.py": "bad", ".hidden/d.py": "bad", "docs/notes.md": "bad",
	})
	root := sandbox.Entry{Path: ".", Kind: sandbox.Dir}
	survey, err := client.Check(t.Context(), root)
	same(t, brief(survey.Found), err, "a.py:1 error bad one; a.py:3 hint hint two; lib/B.PY:1 error bad three")
	same(t, survey.More, err, "false")

	_, err = client.Check(t.Context(), regular("lib/logo.py"))
	fails(t, err, "not a text file")
	_, err = client.Check(t.Context(), sandbox.Entry{Path: "docs", Kind: sandbox.Dir})
	fails(t, err, `"docs" holds no TypeScript`)

	for i := range maxChecked {
		p.put(t, fmt.Sprintf("many/%d.py", i), "")
	}
	survey, err = client.Check(t.Context(), root)
	same(t, []any{survey.Files, survey.More}, err, fmt.Sprint([]any{maxChecked, true}))
}

func TestADraftDoesNotOutliveItsQuery(t *testing.T) {
	_, _, client := withToy(t, map[string]string{"a.py": "def x", "b.py": "use x"})
	survey, err := client.Draft(t.Context(), "a.py", "\ufeffbad draft\r\n")
	same(t, brief(survey.Found), err, "a.py:1 error bad draft")
	survey, err = client.Check(t.Context(), regular("b.py"))
	same(t, brief(survey.Found), err, "")
	_, err = client.Draft(t.Context(), "a.py", strings.Repeat("x", MaxFileSize+1))
	fails(t, err, "over 2 MiB")
}

func TestOnlyTheLastFilesStayOpen(t *testing.T) {
	y, p, client := withToy(t, nil)
	for i := range 3 * keptOpen {
		p.put(t, fmt.Sprint(i, ".py"), "")
		client.Warm(fmt.Sprint(i, ".py"))
		_, err := client.Check(t.Context(), regular(fmt.Sprint(i, ".py")))
		same(t, len(y.texts), err, fmt.Sprint(min(i, keptOpen)+1))
	}
}

func TestAnEditIsToldWhatItBroke(t *testing.T) {
	_, p, client := withToy(t, map[string]string{"a.py": "bad old\ndef x", "b.py": "use x"})
	var edits Edits
	edit := func(file string, before *string, after, want string) {
		t.Helper()
		p.put(t, file, after)
		found, late := client.AfterEdit(t.Context(), &edits, file, before)
		if brief(found) != want || late {
			t.Errorf("%s to %q: got %q (late: %v), want %q", file, after, brief(found), late, want)
		}
	}
	// No server runs yet, so these wait for the next edit, unless the agent has asked about them meanwhile.
	edit("new.py", nil, "bad early", "")
	edit("seen/c.py", nil, "bad seen", "")
	edits.Forget("seen")
	client.Warm("b.py")
	edit("a.py", new("bad old\ndef x"), "\nbad old\ndef x\nhint", "new.py:1 error bad early")
	edit("a.py", new("\nbad old\ndef x\nhint"), "bad old\nbad new", "a.py:2 error bad new; b.py:1 error use x")
	edit("a.py", new("bad old\nbad new"), "bad new\ndef x", "")
}

func TestPlacesAreSortedAndCarryTheirLines(t *testing.T) {
	y, _, client := withToy(t, map[string]string{"a.py": "\n😀 total()", "my lib/b.py": "  def total\n"})
	spot, defined := Spot{File: "a.py", Name: "total"}, location(toyURI+"my%20lib/b.py", 1)
	y.script("textDocument/definition", `"error":{"code":-32801,"message":"modified"}`, `"result":`+defined, `"result":null`)
	places, err := client.Definition(t.Context(), spot)
	same(t, places, err, "[{my lib/b.py 1 def total 0}]")
	if asked := y.asked["textDocument/definition"]; !strings.Contains(asked, `"position":{"line":1,"character":3}`) {
		t.Errorf("the server was asked %s", asked)
	}
	places, err = client.Definition(t.Context(), spot)
	same(t, places, err, "[]")

	y.script("textDocument/references", `"result":[`+strings.Join([]string{
		defined, location(toyURI+"a.py", 99), location(toyURI+"a.py", 2), defined, location(toyURI+"../other/c.py", 1),
	}, ",")+"]")
	places, err = client.References(t.Context(), spot)
	same(t, places, err, "[{/other/c.py 1  0} {a.py 2 😀 total() 0} {a.py 99  0} {my lib/b.py 1 def total 0}]")

	_, err = client.Outline(t.Context(), "a.py")
	fails(t, err, "this pyright is too old for that")
	_, err = client.Definition(t.Context(), Spot{File: "gone.py", Name: "total"})
	fails(t, err, "not a text file")
}

func TestEachFormOfHover(t *testing.T) {
	y, _, client := withToy(t, map[string]string{"a.py": "x"})
	for result, want := range map[string]string{
		`null`: "", `{"contents":"int"}`: "int", `{"contents":{"kind":"markdown","value":"int"}}`: "int",
		`{"contents":[{"language":"python","value":"int"},"A count."]}`: "int\nA count.",
	} {
		y.script("textDocument/hover", `"result":`+result)
		text, err := client.Hover(t.Context(), Spot{File: "a.py", Name: "x"})
		same(t, text, err, want)
	}
}

func TestSymbols(t *testing.T) {
	y, _, client := withToy(t, map[string]string{"src/a.py": ""})
	y.script("textDocument/documentSymbol", `"result":[
		{"name":"odd","kind":99,"location":`+location(toyURI+"src/a.py", 9)+`},
		{"name":"Cart","kind":5,"selectionRange":{"start":{"line":0}},"children":[
			{"name":"add","kind":6,"selectionRange":{"start":{"line":1}},"children":[{"name":"local","kind":13}]}]}]`)
	places, err := client.Outline(t.Context(), "src/a.py")
	same(t, places, err, "[{src/a.py 1 class Cart 0} {src/a.py 2 method add 1} {src/a.py 9 symbol odd 0}]")

	var symbols []string
	for _, uri := range []string{toyURI + "src/a.py", toyURI + "src2/b.py", toyURI + "src/node_modules/c.py", "file:///d.py"} {
		symbols = append(symbols, `{"name":"add","kind":6,"containerName":"Cart","location":`+location(uri, 2)+"}")
	}
	y.script("workspace/symbol", `"result":[`+strings.Join(symbols, ",")+"]")
	survey, err := client.Search(t.Context(), "src", "add")
	same(t, survey.Found, err, "[{src/a.py 2 method add in Cart 0}]")
}

func TestTypeScriptReportsSyntaxBeforeTypes(t *testing.T) {
	y, _, client := withToy(t, map[string]string{"a.ts": "let", "b.ts": "", "c.py": ""})
	said := func(text, category string) string {
		return fmt.Sprintf(`"result":{"type":"response","body":[{"start":{"line":1,"offset":1},"text":%q,"category":%q,"code":7}]}`,
			text, category)
	}
	const method, clean = "workspace/executeCommand", `"result":{"type":"response"}`
	y.script(method, said("syntax", "error"), said("types", "warning"))
	survey, err := client.Check(t.Context(), regular("a.ts"))
	same(t, brief(survey.Found), err, "a.ts:1 error syntax")
	y.script(method, clean, said("types", "warning"))
	survey, err = client.Check(t.Context(), regular("a.ts"))
	same(t, brief(survey.Found), err, "a.ts:1 warning types")

	// Without a tsconfig.json the server knows only what is open.
	y.script("textDocument/references", `"result":[]`)
	_, err = client.References(t.Context(), Spot{File: "a.ts", Name: "let"})
	same(t, y.texts, err, "map[a.ts:let b.ts:]")

	y.script(method, `"result":{"type":"noServer"}`)
	_, err = client.Check(t.Context(), regular("a.ts"))
	fails(t, err, "tsserver gave no answer")
}
