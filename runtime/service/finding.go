package service

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"unicode/utf16"

	"tabwright/runtime/api"
	"tabwright/runtime/snapshot"
	"tabwright/runtime/textfile"
	"tabwright/runtime/tools"
	"tabwright/sandbox"
)

const (
	maxQuery      = 1000
	maxFoundFiles = 50
	maxFoundLines = 500
	// A found line is cut to these many bytes before its match, and of the match and the rest each.
	foundBefore, foundAfter = 16, 160
)

// A candidate is one of the project's files.
type candidate struct {
	sandbox.Entry
	lower string
}

func (l *listings) projectFiles(ctx context.Context, source snapshot.Source) ([]candidate, error) {
	if l.project == nil {
		files, err := tools.ProjectFiles(ctx, source)
		if err != nil {
			return nil, err
		}
		for _, file := range files {
			l.project = append(l.project, candidate{file, strings.ToLower(file.Path)})
		}
	}
	return l.project, nil
}

// rank says how well a path matches, best at zero, or returns -1. Both are in lower case.
func rank(path, query string) int {
	name := path[strings.LastIndexByte(path, '/')+1:]
	switch {
	case !inOrder(path, query):
		return -1
	case name == query || path == query:
		return 0
	case strings.HasPrefix(name, query):
		return 1
	case strings.Contains(name, query):
		return 2
	case strings.Contains(path, query):
		return 3
	case inOrder(name, query):
		return 4
	}
	return 5
}

func inOrder(text, chars string) bool {
	for _, char := range chars {
		var found bool
		if _, text, found = strings.Cut(text, string(char)); !found {
			return false
		}
	}
	return true
}

func (s *Service) findFiles(ctx context.Context, query api.FileQuery) (paths []string, err error) {
	type ranked struct {
		rank int
		path string
	}
	compare := func(a, b ranked) int {
		return cmp.Or(a.rank-b.rank, len(a.path)-len(b.path), cmp.Compare(a.path, b.path))
	}
	var best []ranked
	text := strings.ReplaceAll(strings.ToLower(strings.TrimSpace(query.Text)), `\`, "/")
	err = s.listed(ctx, query.Workspace, func(source snapshot.Source, l *listings) error {
		files, err := l.projectFiles(ctx, source)
		for _, file := range files {
			r := ranked{rank(file.lower, text), file.Path}
			if r.rank >= 0 && (len(best) < maxFoundFiles || compare(r, best[len(best)-1]) < 0) {
				at, _ := slices.BinarySearchFunc(best, r, compare)
				best = slices.Insert(best, at, r)[:min(len(best)+1, maxFoundFiles)]
			}
		}
		return err
	})
	for _, r := range best {
		paths = append(paths, r.path)
	}
	return paths, err
}

// matcher compiles a query. Beside it comes a quick test that rules out most files.
func matcher(query api.FileQuery) (pattern *regexp.Regexp, may func(text string) bool, err error) {
	if len(query.Text) > maxQuery {
		return nil, nil, refuse(http.StatusBadRequest, "A search can be %d bytes long.", maxQuery)
	}
	source, literal := query.Text, ""
	if !query.Regexp {
		source, literal = regexp.QuoteMeta(source), source
	}
	may = func(text string) bool { return strings.Contains(text, literal) }
	if _, err := regexp.Compile(source); err != nil {
		return nil, nil, fmt.Errorf("this is not a regular expression: %w", err)
	} else if !query.MatchCase {
		source, literal = "(?i)"+source, strings.ToUpper(literal)
		may = func(text string) bool { return strings.Contains(strings.ToUpper(text), literal) }
	}
	pattern, err = regexp.Compile(source)
	return pattern, may, err
}

func (s *Service) searchFiles(ctx context.Context, query api.FileQuery) (found api.Found, err error) {
	pattern, may, err := matcher(query)
	if err != nil || query.Text == "" {
		return found, err
	}
	var files []sandbox.Entry
	err = s.listed(ctx, query.Workspace, func(source snapshot.Source, l *listings) error {
		candidates, err := l.projectFiles(ctx, source)
		for _, c := range candidates {
			files = append(files, c.Entry)
		}
		return err
	})
	if err != nil {
		return found, err
	}
	slices.SortFunc(files, func(a, b sandbox.Entry) int { return strings.Compare(a.Path, b.Path) })
	visit := func(file sandbox.File) bool {
		doc, err := textfile.Decode(file.Data)
		if err == nil && doc.Encoding == textfile.Latin1 && !textfile.IsASCII(query.Text) {
			found.NotUTF8++
		}
		if err == nil && may(doc.Text) {
			found.Lines = appendMatches(found.Lines, file.Path, doc.Text, pattern)
		}
		return len(found.Lines) <= maxFoundLines && ctx.Err() == nil
	}
	ws, err := s.workspaces.Get(ctx, query.Workspace)
	if err == nil {
		err = ws.View(ctx, func(source snapshot.Source) error {
			return tools.EachFile(ctx, source, files, maxViewed, visit)
		})
	}
	found.Lines, found.More = found.Lines[:min(len(found.Lines), maxFoundLines)], len(found.Lines) > maxFoundLines
	return found, cmp.Or(err, ctx.Err())
}

func appendMatches(lines []api.FoundLine, path, text string, pattern *regexp.Regexp) []api.FoundLine {
	number := -1
	for line := range strings.Lines(text) {
		number++
		line = strings.TrimSuffix(line, "\n")
		at := pattern.FindStringIndex(line)
		if at == nil {
			continue
		}
		position := func(offset int) api.Position {
			return api.Position{Line: number, Character: len(utf16.Encode([]rune(line[:offset])))}
		}
		start := func(text string) string { return strings.ToValidUTF8(text[:min(len(text), foundAfter)], "") }
		before := strings.TrimLeft(line[:at[0]], " \t")
		if len(before) > foundBefore {
			before = "…" + strings.ToValidUTF8(before[len(before)-foundBefore:], "")
		}
		lines = append(lines, api.FoundLine{
			Path: path, From: position(at[0]), To: position(at[1]),
			Before: before, Match: start(line[at[0]:at[1]]), After: start(line[at[1]:]),
		})
		if len(lines) > maxFoundLines {
			break
		}
	}
	return lines
}
