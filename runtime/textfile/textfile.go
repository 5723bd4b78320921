// Package textfile reads and changes text files without disturbing how they
// were saved. Callers see LF line ends and no BOM; the file keeps its own.
package textfile

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// MaxSize is the largest file that is handled as text.
const MaxSize = 16 << 20

// The reasons why a file is not handled as text.
var (
	ErrTooLarge = errors.New("it is larger than 16 MiB")
	ErrBinary   = errors.New("it is a binary file")
	ErrEncoding = errors.New("its encoding is not UTF-8")
)

const bom = "\ufeff"

// Hash identifies a file's content.
func Hash(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:])
}

// LF returns text with LF line ends.
func LF(text string) string { return strings.ReplaceAll(text, "\r\n", "\n") }

// IsASCII reports whether a text reads the same in the encodings that are not understood.
func IsASCII(text string) bool { return utf8.RuneCountInString(text) == len(text) }

// Read returns a file's text for reading. Bytes that do not decode become U+FFFD.
func Read(data []byte) (string, error) {
	if len(data) > MaxSize {
		return "", ErrTooLarge
	}
	decoded, _, err := transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), data)
	if err != nil {
		return "", err
	}
	if slices.Contains(decoded, 0) {
		return "", ErrBinary
	}
	if endsLinesInCR(decoded) {
		return strings.ReplaceAll(string(decoded), "\r", "\n"), nil
	}
	return LF(string(decoded)), nil
}

// endsLinesInCR knows the files of old Macs and their spreadsheets. Beside an LF, a lone CR is content.
func endsLinesInCR(data []byte) bool {
	return !slices.Contains(data, '\n') && slices.Contains(data, '\r')
}

// Doc is a file that can be changed.
type Doc struct {
	Text string

	raw   string
	start int   // where Text begins in raw
	crlfs []int // the offsets in Text of the line ends that are CRLF in raw
	cr    bool  // whether every line end is a CR in raw
}

// Open returns a file for changing. It refuses one that does not decode cleanly.
func Open(data []byte) (*Doc, error) {
	text, err := Read(data)
	if err != nil {
		return nil, err
	}
	if !utf8.Valid(data) {
		return nil, ErrEncoding
	}
	d := &Doc{Text: text, raw: string(data), cr: endsLinesInCR(data)}
	if strings.HasPrefix(d.raw, bom) {
		d.start = len(bom)
	}
	for i := d.start + 1; i < len(d.raw); i++ {
		if d.raw[i] == '\n' && d.raw[i-1] == '\r' {
			d.crlfs = append(d.crlfs, i-1-d.start-len(d.crlfs))
		}
	}
	return d, nil
}

// Edit replaces Doc.Text[Start:End] with Text, which has LF line ends.
type Edit struct {
	Start, End int
	Text       string
}

// Apply returns the file after the edits, which are in order and do not overlap.
// Every byte outside them stays, and new lines end as the line that they replace does.
func (d *Doc) Apply(edits ...Edit) []byte {
	out, copied := make([]byte, 0, len(d.raw)), 0
	for _, e := range edits {
		out = append(out, d.raw[copied:d.rawOffset(e.Start)]...)
		text := e.Text
		if d.cr {
			text = strings.ReplaceAll(text, "\n", "\r")
		} else if strings.Contains(text, "\n") && d.crlfAt(e.Start) {
			text = strings.ReplaceAll(text, "\n", "\r\n")
		}
		out = append(out, text...)
		copied = d.rawOffset(e.End)
	}
	return append(out, d.raw[copied:]...)
}

// Rewrite returns the file with text in place of its own.
func (d *Doc) Rewrite(text string) []byte {
	text = LF(strings.TrimPrefix(text, bom))
	shared := min(len(text), len(d.Text))
	head, tail := 0, 0
	for head < shared && text[head] == d.Text[head] {
		head++
	}
	for head+tail < shared && text[len(text)-1-tail] == d.Text[len(d.Text)-1-tail] {
		tail++
	}
	return d.Apply(Edit{head, len(d.Text) - tail, text[head : len(text)-tail]})
}

func (d *Doc) rawOffset(offset int) int {
	dropped, _ := slices.BinarySearch(d.crlfs, offset)
	return d.start + offset + dropped
}

// crlfAt reports whether the line at offset ends in CRLF. A last line without an
// end goes by the one before it.
func (d *Doc) crlfAt(offset int) bool {
	if len(d.crlfs) == 0 {
		return false
	}
	end := strings.LastIndexByte(d.Text, '\n')
	if offset < end {
		end = offset + strings.IndexByte(d.Text[offset:], '\n')
	}
	_, found := slices.BinarySearch(d.crlfs, end)
	return found
}
