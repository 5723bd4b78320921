package resources

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// MaxExtracted is the most text that is taken from one document, in bytes.
const MaxExtracted = 16 << 20

// Unreadable says what about a document keeps its text from being read.
type Unreadable string

func (e Unreadable) Error() string { return string(e) }

// Document is the text of a file.
type Document struct {
	Lines []string
	// PageStarts holds, for each page of a PDF, the index of the line that says "[page N]".
	PageStarts []int
}

// pageBreak begins the first line of a page in a stored document.
const pageBreak = "\f"

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// decode turns what does not decode into U+FFFD, and so cannot fail.
func decode(data []byte) string {
	decoded, _, _ := transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), data)
	return string(decoded)
}

// GarbledNote tells a model of a text that is Garbled.
const GarbledNote = "the file's encoding is not UTF-8; what does not decode is shown as \ufffd"

// Garbled reports whether some of a text's bytes do not decode, as those of Shift JIS, GBK or Latin-1.
func Garbled(data []byte) bool {
	return !utf8.Valid(data) && strings.ContainsRune(decode(data), utf8.RuneError)
}

// isText allows the few control characters that logs, old sources and fixed-width exports have.
func isText(head []byte) bool {
	text, controls := decode(head), 0
	for _, b := range []byte(text) {
		if b < ' ' && !strings.ContainsRune("\t\n\v\f\r\x1b", rune(b)) {
			controls++
		}
	}
	allowed := len(text) / 100
	return strings.Count(text, "\x00") <= allowed && controls <= allowed+1
}

// Split returns the document of a text that has LF line ends.
func Split(text string) Document {
	if text == "" {
		return Document{}
	}
	return Document{Lines: strings.Split(strings.TrimSuffix(text, "\n"), "\n")}
}

// Decode returns the document of a text file.
func Decode(data []byte) Document { return Split(lineEnds.Replace(decode(data))) }

// Read returns the text of a PDF or a DOCX.
func (c Converters) Read(ctx context.Context, kind Kind, data []byte) (d Document, err error) {
	pages, err := c.Extract(ctx, kind, data)
	if err != nil {
		return d, err
	}
	size, blank := 0, true
	for i, page := range pages {
		if size += len(page); size > MaxExtracted {
			return Document{}, Unreadable(fmt.Sprintf("it has more than %d MiB of text", MaxExtracted>>20))
		}
		if kind == PDF {
			d.PageStarts, d.Lines = append(d.PageStarts, len(d.Lines)), append(d.Lines, fmt.Sprintf("[page %d]", i+1))
		}
		d.Lines = append(d.Lines, Split(lineEnds.Replace(strings.ReplaceAll(page, pageBreak, " "))).Lines...)
		blank = blank && strings.TrimSpace(page) == ""
	}
	if blank {
		return Document{}, Unreadable("it has no text; a scan needs OCR first")
	}
	return d, nil
}

// Page returns the page, counted from 1, of the line with that index. It is zero where there are no pages.
func (d Document) Page(line int) int {
	page, _ := slices.BinarySearch(d.PageStarts, line+1)
	return page
}

// Marshal returns the stored form of what Read gave.
func (d Document) Marshal() []byte {
	var stored []byte
	for i, line := range d.Lines {
		if _, starts := slices.BinarySearch(d.PageStarts, i); starts {
			stored = append(stored, pageBreak...)
		}
		stored = append(append(stored, line...), '\n')
	}
	return stored
}

// Unmarshal is the reverse of Marshal.
func Unmarshal(stored []byte) Document {
	d := Split(string(stored))
	for i, line := range d.Lines {
		if rest, starts := strings.CutPrefix(line, pageBreak); starts {
			d.Lines[i], d.PageStarts = rest, append(d.PageStarts, i)
		}
	}
	return d
}
