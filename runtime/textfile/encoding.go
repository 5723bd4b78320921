package textfile

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/aymanbagabas/go-udiff"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// The encodings other than UTF-8 that an editor can save in.
const (
	UTF16 = "UTF-16"
	// Latin1 stands for every other one. It has a character for each byte, so no byte is lost.
	Latin1 = "Latin-1"
)

// Encoded is a file that a person edits, in whatever encoding it has.
type Encoded struct {
	Text     string
	Encoding string // empty for UTF-8

	doc   *Doc
	codec encoding.Encoding
}

// Decode is Open for a file that need not be UTF-8.
func Decode(data []byte) (*Encoded, error) {
	if len(data) > MaxSize {
		return nil, ErrTooLarge
	}
	e := &Encoded{codec: encoding.Nop}
	switch {
	case bytes.HasPrefix(data, []byte("\xff\xfe")):
		e.Encoding, e.codec = UTF16, unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
	case bytes.HasPrefix(data, []byte("\xfe\xff")):
		e.Encoding, e.codec = UTF16, unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)
	case !utf8.Valid(data):
		if slices.ContainsFunc(data, func(b byte) bool { return b < '\a' }) {
			return nil, ErrBinary
		}
		e.Encoding, e.codec = Latin1, charmap.ISO8859_1
	}
	decoded, err := e.codec.NewDecoder().Bytes(data)
	if again, _ := e.encode(decoded); err != nil || !bytes.Equal(again, data) {
		return nil, ErrBinary
	}
	doc, err := Open(decoded)
	if err != nil {
		return nil, err
	}
	e.Text, e.doc = doc.Text, doc
	return e, nil
}

// Rewrite returns the file with text in place of its own. Lines that stay keep their line ends.
func (e *Encoded) Rewrite(text string) ([]byte, error) {
	// Doc.Rewrite gives one kind of line end to all between the first change and the last, and tidies its text.
	crlfs, tidy := len(e.doc.crlfs), LF(strings.TrimPrefix(e.Text, bom)) == e.Text
	if tidy && (crlfs == 0 || crlfs == strings.Count(e.Text, "\n")) {
		return e.encode(e.doc.Rewrite(text))
	}
	var edits []Edit
	for _, edit := range udiff.Lines(e.Text, text) {
		edits = append(edits, Edit{edit.Start, edit.End, edit.New})
	}
	return e.encode(e.doc.Apply(edits...))
}

func (e *Encoded) encode(text []byte) ([]byte, error) {
	data, read, err := transform.Bytes(e.codec.NewEncoder(), text)
	if err != nil {
		char, _ := utf8.DecodeRune(text[read:])
		return nil, fmt.Errorf("this file is not UTF-8, and its encoding cannot hold %q", char)
	}
	return data, nil
}
