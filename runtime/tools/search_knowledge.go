package tools

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"tabwright/resources"
	"tabwright/runtime/journal"
	"tabwright/runtime/knowledge"
	"tabwright/sandbox"
)

const maxPassages = 8

// generated matches the files that hold every word and answer no question.
var generated = []string{"*.lock", "*-lock.*", "go.sum", "*.min.js", "*.min.css", "*.js.map", "*.css.map"}

type searchKnowledgeArgs struct {
	Query string `json:"query"`
	Path  string `json:"path,omitempty" doc:"Only this folder, file or attachment id"`
}

var searchKnowledge = &Tool{
	name:        "search_knowledge",
	description: "Rank passages of the workspace and the attachments by keywords, in code, text, PDF and DOCX.",
	subject:     "query",
	allowed:     anyone,
	action: does(func(ctx context.Context, c *call, args searchKnowledgeArgs) (journal.Result, error) {
		search, err := knowledge.NewSearch(args.Query)
		if err != nil {
			return journal.Result{}, err
		}
		l := &library{call: c, search: search, garbled: garbledFiles{query: args.Query}}
		for _, info := range c.History.Resources {
			if args.Path == "" || args.Path == info.ID {
				l.addAttachment(ctx, info)
			}
		}
		if _, err := c.attachment(args.Path); err != nil {
			if err := l.addFiles(ctx, args.Path); err != nil {
				return journal.Result{}, err
			}
		}
		return journal.Result{Text: l.report()}, ctx.Err()
	}),
}

// library feeds one search, and notes what it has to leave out.
type library struct {
	*call
	search                         *knowledge.Search
	withheld, tooLarge, unreadable []string
	garbled                        garbledFiles
}

func (l *library) add(source string, d resources.Document, err error) {
	if err != nil {
		l.unreadable = append(l.unreadable, fmt.Sprintf("%s (%v)", source, err))
	}
	l.search.Add(source, d)
}

func (l *library) addAttachment(ctx context.Context, info resources.Info) {
	source := fmt.Sprintf("%s (attachment %s)", info.Name, info.ID)
	if info.Problem != "" {
		l.add(source, resources.Document{}, resources.Unreadable(info.Problem))
	} else if info.Readable() {
		d, err := l.Shelf.Document(ctx, info)
		l.add(source, d, err)
		l.garbled.add(source, info.Garbled)
	}
}

func (l *library) addFiles(ctx context.Context, written string) error {
	t, err := l.existing(ctx, written)
	if err != nil {
		return err
	}
	var files []sandbox.Entry
	if files, l.withheld, err = l.searchable(ctx, t, ""); err != nil {
		return err
	}
	files = slices.DeleteFunc(files, func(e sandbox.Entry) bool {
		return t.Kind == sandbox.Dir && slices.ContainsFunc(generated, func(pattern string) bool {
			matches, _ := path.Match(pattern, path.Base(e.Path))
			return matches
		})
	})
	l.tooLarge, err = t.readEach(ctx, files, resources.MaxOther, func(file sandbox.File) bool {
		switch kind, _ := resources.Sniff(file.Data); kind {
		case resources.Text:
			l.search.Add(file.Path, resources.Decode(file.Data))
			l.garbled.add(file.Path, resources.Garbled(file.Data))
		case resources.PDF, resources.DOCX:
			d, err := l.Documents.Read(ctx, kind, file.Data)
			l.add(file.Path, d, err)
		}
		return ctx.Err() == nil
	})
	return err
}

func (l *library) report() string {
	best, matched := l.search.Best(maxPassages)
	var blocks []string
	room := l.room()
	for _, p := range best {
		place := fmt.Sprintf("%s:%d-%d", p.Source, p.First, p.Last)
		if p.Page > 0 {
			place += fmt.Sprintf(", page %d", p.Page)
		}
		if room -= len(place) + len(p.Text); room < 0 && len(blocks) > 0 {
			break
		}
		blocks = append(blocks, "## "+place+"\n"+p.Text+"\n\n")
	}
	found := strings.Join(blocks, "")
	return found + l.page().with(fmt.Sprintf("%d of %d matching passages", len(blocks), matched),
		skipped("they need the user's consent", l.withheld), skipped("they are larger than 20 MiB", l.tooLarge),
		skipped("their text cannot be read", l.unreadable), l.garbled.note(found))
}
