package journal

import (
	"fmt"
	"slices"
	"strings"

	"tabwright/resources"
	"tabwright/runtime/model"
)

const (
	// maxInline is how much attached text goes out with one message, in bytes. The model asks for the rest.
	maxInline = 6 << 10
	// Vendors count an image by its area, up to a size to which they shrink it.
	pixelsPerToken, maxImageTokens, attachmentFrame = 750, 1600, 85
)

// Describe tells the model of a resource, in one line.
func Describe(info resources.Info) string {
	what := fmt.Sprintf("%s, %d bytes", info.MediaType, info.Size)
	switch {
	case info.Problem != "":
		what += "; unreadable: " + info.Problem
	case info.Kind == resources.Image:
		what = fmt.Sprintf("image, %dx%d", info.Width, info.Height)
	case info.Kind == resources.PDF:
		what = fmt.Sprintf("pdf, %d pages", info.Pages)
	case info.Readable():
		what = fmt.Sprintf("%s, %d lines", info.Kind, info.Lines)
	}
	if info.Garbled {
		what += "; " + resources.GarbledNote
	}
	return fmt.Sprintf("%s %q (%s)", info.ID, info.Name, what)
}

// attach queues a message that lists an event's resources, and carries its images and small texts.
func (h *History) attach(e *Event, text string, attached []resources.Info) {
	m, room := &model.Message{Role: model.User}, maxInline
	lines := []string{"[Attached, and not in the workspace; see read_attachment:"}
	for _, info := range attached {
		lines = append(lines, Describe(info))
		if info.Kind == resources.Image {
			tokens := attachmentFrame + min(info.Width*info.Height/pixelsPerToken, maxImageTokens)
			m.Attached = append(m.Attached, model.Attachment{ID: info.ID, Image: true, Tokens: tokens})
		} else if info.Kind == resources.Text && info.Size <= room {
			m.Attached = append(m.Attached, model.Attachment{ID: info.ID, Tokens: attachmentFrame + info.Size/3})
			room -= info.Size
		}
		h.Hold(info)
	}
	m.Text = strings.TrimLeft(text+"\n\n", "\n") + strings.Join(lines, "\n") + "]"
	h.unseen = append(h.unseen, Entry{Message: m, Seq: e.Seq, Typed: e.Kind == UserMessage})
}

// Hold makes a resource one that the tools may use, under its newest name.
func (h *History) Hold(info resources.Info) {
	h.Resources = append(slices.DeleteFunc(h.Resources, func(r resources.Info) bool { return r.ID == info.ID }), info)
}
