package main

import (
	"io/fs"
	"net/url"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/text"
)

var (
	// A page of the manual, wherever it is named. One that stands after a slash is another project's.
	manualPage = regexp.MustCompile(`(?:^|[^\w/.-])(docs/[\w/-]+\.(?:md|png)(?:#[\w-]+)?)`)
	// Tests make up projects with a docs folder of their own, so only their comments name ours.
	testFile    = regexp.MustCompile(`_test\.go$|\.spec\.ts$`)
	commentLine = regexp.MustCompile(`^\s*(//|/?\*)`)
	// A file or folder of ours, as the manual names it in a code span.
	sourcePath  = regexp.MustCompile(`^(app|browser|cmd|e2e|resources|runtime|sandbox|wasm|web)/[a-z\d_./-]*$`)
	notInAnchor = regexp.MustCompile(`[^\pL\pN _-]`)

	notSource  = regexp.MustCompile(`^(\.git|\.cache|bin|release|test-results)$|(^|/)(node_modules|testdata|dist)$`)
	sourceKind = []string{"", ".md", ".go", ".ts", ".tsv", ".html", ".css", ".toml", ".py", ".sh"}
)

// readMarkdown returns the anchors that GitHub gives a page's headings, and what the page refers to.
func readMarkdown(name string, source []byte) (anchors, targets []string) {
	page := goldmark.New(goldmark.WithExtensions(extension.Table)).Parser().Parse(text.NewReader(source))
	_ = ast.Walk(page, func(node ast.Node, entering bool) (ast.WalkStatus, error) { // it returns no error
		if !entering {
			return ast.WalkContinue, nil
		}
		switch node := node.(type) {
		case *ast.Heading:
			title := notInAnchor.ReplaceAllString(strings.ToLower(string(node.Lines().Value(source))), "")
			anchors = append(anchors, strings.ReplaceAll(title, " ", "-"))
		case *ast.Link:
			targets = append(targets, string(node.Destination))
		case *ast.Image:
			targets = append(targets, string(node.Destination))
		case *ast.Text:
			if code := node.Value(source); node.Parent().Kind() == ast.KindCodeSpan && path.Dir(name) == "docs" && sourcePath.Match(code) {
				targets = append(targets, "/"+string(code))
			}
		}
		return ast.WalkContinue, nil
	})
	return anchors, targets
}

// references returns the links of a file. One that starts with a slash starts at the repository's top.
func references(name string, source []byte) (targets []string) {
	if path.Ext(name) == ".md" {
		_, targets = readMarkdown(name, source)
	}
	for line := range strings.Lines(string(source)) {
		if strings.Contains(line, "docs/") && (!testFile.MatchString(name) || commentLine.MatchString(line)) {
			for _, match := range manualPage.FindAllStringSubmatch(line, -1) {
				targets = append(targets, "/"+match[1])
			}
		}
	}
	return targets
}

// resolves reports whether a link in the named file leads somewhere. One to another site is taken on trust.
func resolves(repository fs.FS, name, target string) bool {
	link, err := url.Parse(target)
	switch {
	case err != nil || link.IsAbs():
		return err == nil
	case path.IsAbs(link.Path):
		name = path.Clean(link.Path[1:])
	case link.Path != "":
		name = path.Join(path.Dir(name), link.Path)
	}
	if link.Fragment == "" {
		_, err := fs.Stat(repository, name)
		return err == nil
	}
	source, err := fs.ReadFile(repository, name)
	anchors, _ := readMarkdown(name, source)
	return err == nil && slices.Contains(anchors, link.Fragment)
}

func brokenLinks(t *testing.T, repository fs.FS) (broken []string, checked int) {
	t.Helper()
	err := fs.WalkDir(repository, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && notSource.MatchString(name):
			return fs.SkipDir
		case !entry.Type().IsRegular() || !slices.Contains(sourceKind, path.Ext(name)):
			return nil
		}
		source, err := fs.ReadFile(repository, name)
		for _, target := range references(name, source) {
			if checked++; !resolves(repository, name, target) {
				broken = append(broken, name+": "+target)
			}
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return broken, checked
}

func TestLinks(t *testing.T) {
	broken, checked := brokenLinks(t, os.DirFS("../.."))
	if checked == 0 {
		t.Error("no link was found")
	}
	for _, link := range broken {
		t.Errorf("%s leads nowhere", link)
	}
}

func TestLinksThatLeadNowhereAreFound(t *testing.T) {
	repository := fstest.MapFS{}
	for name, content := range map[string]string{
		"docs/a.md": "# One, `two`\n\n```\n# Fenced\n[x](fenced.md)\n```\n\n[x](#one-two) [x](#fenced) [x](https://example.com/a) " +
			"[x](../app/a.go) ![x](gone.png) `app/a.go` `app/gone.go`\n\n| A |\n|---|\n| [x](a.md#gone) |\n",
		"app/a.go":      `// See docs/a.md#one-two.` + "\n" + `var help = "Read docs/gone.md, not example.com/docs/b.md"`,
		"app/a_test.go": `// See docs/a.md#gone.` + "\n" + `var sample = "docs/sample.md"`,
	} {
		repository[name] = &fstest.MapFile{Data: []byte(content)}
	}
	want := []string{
		"app/a.go: /docs/gone.md", "app/a_test.go: /docs/a.md#gone",
		"docs/a.md: #fenced", "docs/a.md: gone.png", "docs/a.md: /app/gone.go", "docs/a.md: a.md#gone",
	}
	if got, _ := brokenLinks(t, repository); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
