package main

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
)

// mayImport says what the code in each top folder may import from this module. Tests may import more.
var mayImport = map[string][]string{
	"app":                 {"app", "browser", "resources", "runtime", "sandbox"},
	"browser":             {"browser", "resources", "runtime", "sandbox"},
	"runtime":             {"resources", "runtime", "sandbox"},
	"resources":           {"resources"},
	"sandbox":             {"sandbox", "browser"},
	"webcontainer-bridge": {"webcontainer-bridge", "sandbox", "browser"},
	"cmd":                 {"cmd", "sandbox"},
	"wasm":                {"app", "browser", "resources", "runtime", "sandbox", "webcontainer-bridge"},
}

const (
	goApp   = "github.com/maxence-charriere/go-app"
	workers = "github.com/syumai/workers"
)

// within reports whether a path is one of the folders or lies below one.
func within(name string, folders ...string) bool {
	return slices.ContainsFunc(folders, func(folder string) bool { return strings.HasPrefix(name+"/", folder+"/") })
}

// isInterface reports whether a package is the sandbox interface or the gateway.
func isInterface(name string) bool { return name == "sandbox" || within(name, "sandbox/gateway") }

// provider names the provider that a package is part of, if any. A new folder of sandbox is taken for one.
func provider(name string) string {
	switch {
	case within(name, "webcontainer-bridge"):
		return "webcontainer"
	case within(name, "sandbox/risk"):
		return "host"
	case !within(name, "sandbox"), isInterface(name),
		within(name, "sandbox/protocol", "sandbox/launch", "sandbox/conformance", "sandbox/sandboxtest"):
		return ""
	}
	return strings.Split(name, "/")[1]
}

func forTests(name string) bool {
	return strings.HasSuffix(name, "test") || name == "sandbox/conformance"
}

// misdirected says why one package must not import another, if it must not.
func misdirected(from, imported string) string {
	top, _, _ := strings.Cut(from, "/")
	to, ours := strings.CutPrefix(imported, "tabwright/")
	core, wires := within(from, "runtime", "resources") || isInterface(from), within(from, "wasm", "cmd")
	switch {
	case core && within(imported, "syscall/js", "tabwright/browser", goApp, workers):
		return "the core is plain Go"
	case within(imported, goApp) && !within(from, "app", "wasm"):
		return "only the page draws"
	case !ours:
		return ""
	case !within(to, mayImport[top]...):
		return "imports point the other way"
	case (core || within(from, "app", "browser")) && within(to, "sandbox") && !isInterface(to):
		return "it may know the sandbox interface and the gateway only"
	case !wires && provider(to) != "" && provider(to) != provider(from):
		return "only a main package may choose a provider"
	case top == "app" && within(to, "runtime") && to != "runtime/api" && to != "runtime/model":
		return "the page may know the API's types only"
	case forTests(to) && !forTests(from):
		return "that package is for tests"
	}
	return ""
}

// breaches reads every Go file but the tests, whichever build it is for, and returns what breaks a rule.
// It reads them itself, as go test would keep a cached pass over what another program had read.
func breaches(t *testing.T, module fs.FS) (found []string, files int) {
	t.Helper()
	err := fs.WalkDir(module, ".", func(name string, entry fs.DirEntry, err error) error {
		switch base := path.Base(name); {
		case err != nil || name == ".":
			return err
		case entry.IsDir() && (base[0] == '.' || base == "node_modules" || base == "testdata" ||
			within(name, "e2e", "dist", "test-results")):
			return fs.SkipDir
		case path.Ext(name) != ".go" || strings.HasSuffix(name, "_test.go"):
			return nil
		}
		source, err := fs.ReadFile(module, name)
		if err != nil {
			return err
		}
		file, err := parser.ParseFile(token.NewFileSet(), name, source, parser.ImportsOnly)
		if err != nil {
			return err
		}
		files++
		if top, _, _ := strings.Cut(name, "/"); mayImport[top] == nil {
			found = append(found, name+" is in a folder that has no rule")
		} else if within(name, "wasm", "cmd") && !within(name, "cmd/internal") && file.Name.Name != "main" {
			found = append(found, name+" is not of a main package")
		}
		for _, spec := range file.Imports {
			imported := strings.Trim(spec.Path.Value, `"`)
			if why := misdirected(path.Dir(name), imported); why != "" {
				found = append(found, name+" imports "+imported+", but "+why)
			}
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return found, files
}

func TestImportDirection(t *testing.T) {
	found, files := breaches(t, os.DirFS("../.."))
	if files == 0 {
		t.Fatal("no Go file was read")
	}
	for _, breach := range found {
		t.Error(breach)
	}
}

func TestEachBreachIsFound(t *testing.T) {
	for _, c := range []struct{ file, imported, want string }{
		{"runtime/agent/a.go", "syscall/js", "plain Go"},
		{"runtime/agent/a_js.go", "tabwright/browser/jsx", "plain Go"},
		{"runtime/service/a.go", workers, "plain Go"},
		{"resources/a_js.go", "syscall/js", "plain Go"},
		{"sandbox/a_js.go", "syscall/js", "plain Go"},
		{"sandbox/gateway/a_js.go", "tabwright/browser/jsx", "plain Go"},
		{"browser/idb/a.go", goApp + "/v10/pkg/app", "only the page"},
		{"runtime/agent/a.go", "tabwright/app", "other way"},
		{"browser/idb/a.go", "tabwright/app/kit", "other way"},
		{"cmd/internal/site/a.go", "tabwright/app/kit", "other way"},
		{"resources/a.go", "tabwright/runtime/api", "other way"},
		{"sandbox/host/a_windows.go", "tabwright/runtime/api", "other way"},
		{"webcontainer-bridge/a.go", "tabwright/runtime/api", "other way"},
		{"app/a.go", "tabwright/cmd/internal/site", "other way"},
		{"runtime/tools/a.go", "tabwright/sandbox/builtin", "interface"},
		{"app/a.go", "tabwright/sandbox/protocol", "interface"},
		{"sandbox/gateway/a.go", "tabwright/sandbox/remote", "interface"},
		{"sandbox/remote/e2b/a.go", "tabwright/sandbox/host/link", "provider"},
		{"sandbox/protocol/a.go", "tabwright/sandbox/builtin/vfs", "provider"},
		{"webcontainer-bridge/a.go", "tabwright/sandbox/builtin", "provider"},
		{"app/chat/a.go", "tabwright/runtime/service", "API's types"},
		{"runtime/service/a.go", "tabwright/runtime/store/storetest", "for tests"},
		{"sandbox/host/a.go", "tabwright/sandbox/conformance", "for tests"},
		{"wasm/app/a.go", "fmt", "main package"},
		{"util/a.go", "fmt", "no rule"},
	} {
		source := "//go:build js\n\npackage a\n\nimport _ \"" + c.imported + "\"\n"
		found, _ := breaches(t, fstest.MapFS{c.file: {Data: []byte(source)}})
		if len(found) != 1 || !strings.Contains(found[0], c.want) {
			t.Errorf("%s importing %s: got %q, want one about %q", c.file, c.imported, found, c.want)
		}
	}
}
