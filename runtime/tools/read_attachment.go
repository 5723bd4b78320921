package tools

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"tabwright/resources"
	"tabwright/runtime/journal"
	"tabwright/sandbox"
)

type readAttachmentArgs struct {
	ID        string `json:"id"`
	Page      int    `json:"page,omitempty" doc:"Of a PDF"`
	StartLine int    `json:"start_line,omitempty"`
	EndLine   int    `json:"end_line,omitempty"`
	Offset    int    `json:"offset,omitempty" doc:"Bytes into start_line"`
}

var readAttachment = &Tool{
	name:        "read_attachment",
	description: "Read an attached text, PDF or DOCX, or look at an attached image again.",
	subject:     "id",
	allowed:     anyone,
	useful:      func(k Kit) bool { return k.Attached },
	action: does(func(ctx context.Context, c *call, args readAttachmentArgs) (journal.Result, error) {
		return c.readAttachment(ctx, args)
	}),
}

func (c *call) readAttachment(ctx context.Context, args readAttachmentArgs) (journal.Result, error) {
	info, err := c.attachment(args.ID)
	switch {
	case err != nil:
		return journal.Result{}, err
	case info.Kind == resources.Image:
		return journal.Result{Text: "The image follows.", Shown: []resources.Info{info}}, nil
	case !info.Readable():
		return journal.Result{}, fmt.Errorf(
			"%s has no text to read. Once it is in the workspace, a command can work on it",
			journal.Describe(info))
	}
	d, err := c.Shelf.Document(ctx, info)
	if err != nil {
		return journal.Result{}, err
	}
	text, err := excerpt(d, args, c.room())
	if info.Garbled {
		text += "\n[" + resources.GarbledNote + "]"
	}
	return journal.Result{Text: text}, err
}

// attachedAs returns the ID of the newest attachment with the name of a file that is not there, or nothing.
func (c *call) attachedAs(t target) string {
	for _, info := range slices.Backward(c.History.Resources) {
		if t.Kind == sandbox.Missing && info.Name == t.Path {
			return info.ID
		}
	}
	return ""
}

// attachment finds one of the resources that this chat's messages have.
func (c *call) attachment(id string) (resources.Info, error) {
	var known []string
	for _, info := range slices.Backward(c.History.Resources) {
		if info.ID == strings.TrimSpace(id) {
			return info, nil
		}
		known = append(known, journal.Describe(info))
	}
	return resources.Info{}, fmt.Errorf("this chat has no attachment with the id %.40q. It has %d:\n%s",
		id, len(known), strings.Join(known, "\n"))
}

// excerpt returns numbered lines as far as they fit. Unlike a file, an attachment has no shell
// command to reach the end of a long line, so no line is cut for good.
func excerpt(d resources.Document, args readAttachmentArgs, room int) (string, error) {
	first, last := max(args.StartLine, 1), len(d.Lines)
	if args.EndLine > 0 {
		last = min(last, args.EndLine)
	}
	if pages := len(d.PageStarts); args.Page > 1 && pages == 0 {
		return "", errors.New("only a PDF has pages. Read this by lines")
	} else if args.Page < 0 || args.Page > max(pages, 1) {
		return "", fmt.Errorf("there is no page %d: it has %d", args.Page, pages)
	} else if args.Page > 0 && pages > 0 {
		ends := append(slices.Clone(d.PageStarts[1:]), len(d.Lines))
		first, last = max(first, d.PageStarts[args.Page-1]+1), min(last, ends[args.Page-1])
	}
	if len(d.Lines) == 0 {
		return "[it is empty]", nil
	} else if first > last {
		return "", fmt.Errorf("the range holds no line: it has %d lines, counted through all pages", len(d.Lines))
	}
	var text strings.Builder
	for n, offset := first, args.Offset; n <= last; n, offset = n+1, 0 {
		line := d.Lines[n-1]
		offset = min(max(offset, 0), len(line))
		if line = line[offset:]; text.Len()+len(line) <= room {
			fmt.Fprintf(&text, "%d\t%s\n", n, line)
		} else if n > first {
			return fmt.Sprintf("%s[cut: it has %d lines. Go on with start_line %d]",
				text.String(), len(d.Lines), n), nil
		} else {
			cut := runeStart(line, room)
			return fmt.Sprintf("%d\t%s\n[cut: go on with start_line %d and offset %d]",
				n, line[:cut], n, offset+cut), nil
		}
	}
	return strings.TrimSuffix(text.String(), "\n"), nil
}
