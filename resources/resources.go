// Package resources holds the rules for attachments: their types, their limits,
// and the copies of them that a model can take. It stores nothing.
package resources

import (
	"archive/zip"
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"math"
	"net/http"
	"slices"
	"strings"
	"unicode"
)

// Kind is what a file is, judged from its bytes.
type Kind string

// The kinds.
const (
	Text  Kind = "text"
	Image Kind = "image"
	PDF   Kind = "pdf"
	DOCX  Kind = "docx"
	Other Kind = "other"
)

// The limits of one message. MaxOther holds for documents too.
const (
	MaxCount = 8
	MaxText  = 2 << 20
	MaxImage = 10 << 20
	MaxOther = 20 << 20
	MaxTotal = 50 << 20
)

// SniffLength is how much of a file's start Sniff looks at.
const SniffLength = 64 << 10

// maxName is the longest name, in bytes, which is also what a workspace allows.
const maxName = 255

// Info describes a resource. It is all that an event holds of one.
type Info struct {
	ID        string `json:"id"`
	Name      string `json:"name"`
	Kind      Kind   `json:"kind"`
	MediaType string `json:"mediaType"`
	Size      int    `json:"size"`
	// Width and Height are those of an image's model copy.
	Width  int `json:"width,omitempty"`
	Height int `json:"height,omitempty"`
	Lines  int `json:"lines,omitempty"`
	Pages  int `json:"pages,omitempty"`
	// Garbled marks a text that is not UTF-8, and of which little more than the ASCII can be read.
	Garbled bool `json:"garbled,omitempty"`
	// Problem says why a document's text cannot be read.
	Problem string `json:"problem,omitempty"`
}

// Readable reports whether the resource has text.
func (i Info) Readable() bool { return i.Kind != Image && i.Kind != Other && i.Problem == "" }

// Converters do the heavy work, which a browser does best.
type Converters struct {
	// Paint draws an image as the canvas asks.
	Paint func(ctx context.Context, image []byte, canvas Canvas) (Picture, error)
	// Extract returns the text of a PDF, page by page, or that of a DOCX as one page.
	// An error that is no Unreadable may pass on another try.
	Extract func(ctx context.Context, kind Kind, data []byte) ([]string, error)
}

// Prepared is a resource ready to be stored.
type Prepared struct {
	Info
	// Derived is an image's model copy, or a document's text.
	Derived []byte
}

// ID names content within one chat. The same bytes have another ID in every other chat.
func ID(chat string, data []byte) string {
	content := sha256.Sum256(data)
	sum := sha256.Sum256(append(content[:], chat...))
	return "r" + hex.EncodeToString(sum[:6])
}

// CleanName returns a name that is one line and one part of a path. A long one keeps its end, with the extension.
func CleanName(name string) string {
	name = strings.TrimSpace(strings.Map(func(r rune) rune {
		if unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) {
			return ' '
		}
		return r
	}, name[strings.LastIndexAny(name, `/\`)+1:]))
	if name = strings.ToValidUTF8(name[max(len(name)-maxName, 0):], ""); name == "." || name == ".." {
		name = ""
	}
	return cmp.Or(name, "attachment")
}

// Sniff judges a file by its start. A DOCX is known only from the whole file, and is Other until then.
func Sniff(data []byte) (Kind, string) {
	head := data[:min(len(data), SniffLength)]
	text, mediaType := isText(head), http.DetectContentType(head)
	switch {
	case bytes.HasPrefix(bytes.TrimLeft(head, "\ufeff \t\r\n"), []byte("%PDF-")):
		return PDF, "application/pdf"
	// A text may begin with the letters of a signature, as in "GIF89a is a format" or "BMW".
	case text && mediaType != "image/png" && mediaType != "image/jpeg":
		return Text, "text/plain"
	case measurers[mediaType] != nil:
		return Image, mediaType
	case mediaType == "application/zip" && isDOCX(data):
		return DOCX, "application/vnd.openxmlformats-officedocument.wordprocessingml.document"
	case strings.HasPrefix(mediaType, "text/"):
		return Other, "application/octet-stream"
	}
	return Other, mediaType
}

// isDOCX allows for document2.xml, as Word on the web names the main part.
func isDOCX(data []byte) bool {
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	return err == nil && slices.ContainsFunc(archive.File, func(f *zip.File) bool {
		return strings.HasPrefix(strings.ToLower(f.Name), "word/document")
	})
}

// A LimitError refuses a file for its size, or a message for what it carries. The workspace could still take it.
type LimitError string

func (e LimitError) Error() string { return string(e) }

// CheckSize refuses a file that is too large for its kind.
func CheckSize(name string, kind Kind, size int) error {
	limit, what := MaxOther, "file"
	switch kind {
	case Text:
		limit, what = MaxText, "text"
	case Image:
		limit, what = MaxImage, "image"
	}
	if size > limit {
		return LimitError(fmt.Sprintf("%s is %s, and an attached %s can be %d MiB.",
			name, mebibytes(size), what, limit>>20))
	}
	return nil
}

// CheckMessage refuses more than one message can carry, whether new or attached before.
func CheckMessage(attached []Info) error {
	if len(attached) > MaxCount {
		return LimitError(fmt.Sprintf("A message can have %d attachments.", MaxCount))
	}
	total := 0
	for _, info := range attached {
		total += info.Size
	}
	if total > MaxTotal {
		return LimitError(fmt.Sprintf("The attachments come to %s, and a message can have %d MiB.",
			mebibytes(total), MaxTotal>>20))
	}
	return nil
}

// mebibytes rounds up, so that a size past a limit never reads as the limit.
func mebibytes(size int) string {
	return fmt.Sprintf("%.1f MiB", math.Ceil(float64(size)*10/(1<<20))/10)
}
