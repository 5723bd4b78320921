package tools

import (
	"context"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"tabwright/runtime/journal"
	"tabwright/runtime/textfile"
	"tabwright/sandbox"
	"tabwright/sandbox/gateway"
)

const (
	maxMatches   = 200
	matchContext = 150 // bytes shown on each side of a match in a long line
)

type grepArgs struct {
	Pattern string `json:"pattern" doc:"RE2 regular expression; (?i) ignores case"`
	Path    string `json:"path,omitempty"`
	Glob    string `json:"glob,omitempty" doc:"Such as *.ts or src/**/*.js"`
}

var grep = &Tool{
	name:        "grep",
	description: "Search the lines of files, without those that .gitignore hides. Gives path:line:text.",
	subject:     "pattern",
	allowed:     anyone,
	action: does(func(ctx context.Context, c *call, args grepArgs) (journal.Result, error) {
		pattern, err := regexp.Compile(args.Pattern)
		if err != nil {
			return journal.Result{}, fmt.Errorf("the pattern is not valid (%w). Escape literal characters with \\", err)
		}
		if !doublestar.ValidatePattern(args.Glob) {
			return journal.Result{}, fmt.Errorf("the glob %q is not valid", args.Glob)
		}
		t, err := c.existing(ctx, args.Path)
		if err != nil {
			return journal.Result{}, err
		}
		files, withheld, err := c.searchable(ctx, t, args.Glob)
		if err != nil {
			return journal.Result{}, err
		}
		p, garbled := c.page(), garbledFiles{query: args.Pattern}
		query := gateway.Query{Pattern: pattern, Files: files, MaxSize: textfile.MaxSize, Text: textfile.Read}
		tooLarge, err := gateway.SearchEach(ctx, noting{t.box, &garbled}, query, func(m gateway.Match) bool {
			p.full = p.full || p.lines == maxMatches
			p.add(fmt.Sprintf("%s:%d:%s", m.Path, m.Number, around(m.Line, m.Offset)))
			return !p.full
		})
		extent := ""
		if p.full {
			extent = "cut: there are more matches. Narrow the pattern, path or glob"
		} else if p.lines == 0 {
			extent = "no matches"
		}
		return journal.Result{Text: p.with(extent, garbled.note(p.text.String()),
			skipped("they need the user's consent", withheld), skipped("they are larger than 16 MiB", tooLarge))}, err
	}),
}

// searchable returns the files to search under t, and the secret ones left out.
func (c *call) searchable(
	ctx context.Context, t target, glob string,
) (files []sandbox.Entry, withheld []string, err error) {
	if t.Kind != sandbox.Dir {
		return []sandbox.Entry{t.Entry}, nil, c.consent(ctx, t.Path)
	}
	err = t.walk(ctx, func(l level) bool {
		for _, e := range l.entries {
			if e.Kind != sandbox.Regular || !globMatches(glob, t.Path, e.Path) {
				continue
			}
			if c.withheld(e.Path) {
				withheld = append(withheld, e.Path)
			} else {
				files = append(files, e)
			}
		}
		return true
	})
	slices.SortFunc(files, func(a, b sandbox.Entry) int { return strings.Compare(a.Path, b.Path) })
	return files, withheld, err
}

// globMatches tries the glob, in any letter case, on the name and on the path
// from the searched folder and from the workspace. A leading ! inverts it.
func globMatches(glob, dir, name string) bool {
	glob, inverted := strings.CutPrefix(strings.ToLower(glob), "!")
	forms := []string{path.Base(name), strings.TrimPrefix(name, dir+"/"), name}
	return glob == "" || inverted != slices.ContainsFunc(forms, func(form string) bool {
		return doublestar.MatchUnvalidated(strings.TrimPrefix(glob, "./"), strings.ToLower(form))
	})
}

// around returns the part of a line that holds the match at offset.
func around(line string, offset int) string {
	if len(line) > 2*matchContext && offset > matchContext {
		line = "…" + line[runeStart(line, offset-matchContext):]
	}
	return clip(line, 2*matchContext)
}

func skipped(reason string, names []string) string {
	if len(names) == 0 {
		return ""
	}
	return "not searched, since " + reason + ": " + clip(strings.Join(names, ", "), 500)
}
