package tools

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	"tabwright/resources"
	"tabwright/runtime/journal"
	"tabwright/runtime/textfile"
)

type readFileArgs struct {
	Path      string `json:"path"`
	StartLine int    `json:"start_line,omitempty"`
	EndLine   int    `json:"end_line,omitempty"`
}

var readFile = &Tool{
	name:        "read_file",
	description: "Read a text file, PDF or DOCX, or a range of its lines. Each line comes after its number and a tab.",
	subject:     "path",
	allowed:     anyone,
	action: does(func(ctx context.Context, c *call, args readFileArgs) (journal.Result, error) {
		t, data, err := c.open(ctx, args.Path)
		// Models often take an attachment for a file, and what they mean is plain.
		if id := c.attachedAs(t); id != "" {
			return c.readAttachment(ctx, readAttachmentArgs{ID: id, StartLine: args.StartLine, EndLine: args.EndLine})
		} else if err != nil {
			return journal.Result{}, err
		}
		if kind, _ := resources.Sniff(data); kind == resources.PDF || kind == resources.DOCX {
			return c.readDocument(ctx, kind, data, args)
		}
		text, err := textfile.Read(data)
		if err != nil {
			return journal.Result{}, t.notText(err)
		}
		lines := splitLines(text)
		first, last := max(args.StartLine, 1), len(lines)
		if args.EndLine > 0 {
			last = min(args.EndLine, last)
		}
		if first > max(last, 1) {
			return journal.Result{}, fmt.Errorf("the range holds no line: %q has %d lines", t.Path, len(lines))
		}
		p := numbered(c.page(), lines, first, last)
		var extent, encoding string
		if len(lines) == 0 {
			extent = "the file is empty"
		} else if p.full {
			extent = fmt.Sprintf("cut: the file has %d lines. Go on with start_line %d", len(lines), first+p.lines)
		}
		if resources.Garbled(data) {
			encoding = resources.GarbledNote
		}
		return journal.Result{
			Text: p.with(extent, encoding),
			File: &journal.FileVersion{Path: t.Path, Hash: textfile.Hash(data)},
		}, nil
	}),
}

func (c *call) readDocument(ctx context.Context, kind resources.Kind, data []byte, args readFileArgs,
) (result journal.Result, err error) {
	d, err := c.Documents.Read(ctx, kind, data)
	if err != nil {
		return result, fmt.Errorf("the text of %q cannot be read: %w", args.Path, err)
	}
	result.Text, err = excerpt(d, readAttachmentArgs{StartLine: args.StartLine, EndLine: args.EndLine}, c.room())
	return result, err
}

// open reads a file whose content the model may come to see.
func (c *call) open(ctx context.Context, name string) (target, []byte, error) {
	t, err := c.existing(ctx, name)
	if err == nil {
		err = c.consent(ctx, t.Path)
	}
	if err != nil {
		return t, nil, err
	}
	data, err := t.read(ctx)
	return t, data, err
}

func splitLines(text string) []string {
	if text == "" {
		return nil
	}
	return strings.Split(strings.TrimSuffix(text, "\n"), "\n")
}

// numbered returns lines first to last, counted from 1, as far as they fit.
func numbered(p *page, lines []string, first, last int) *page {
	for n := first; n <= last && !p.full; n++ {
		p.add(strconv.Itoa(n) + "\t" + lines[n-1])
	}
	return p
}
