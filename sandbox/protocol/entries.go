package protocol

import (
	"encoding/binary"
	"io/fs"
	"strings"

	"tabwright/sandbox"
)

// A Compact connection's peer is of the same build, and so reads entries and sizes as a table after the line of JSON.
// For a batch of files, JSON in WebAssembly takes about as long as all the rest of the work.
type Compact interface {
	Conn
	Compact()
}

func appendText(table []byte, text string) []byte {
	return append(binary.AppendUvarint(table, uint64(len(text))), text...)
}

func encodeTable(entries []sandbox.Entry, sizes []int) []byte {
	table := binary.AppendUvarint(make([]byte, 0, 64*len(entries)), uint64(len(entries)))
	for _, e := range entries {
		table = appendText(appendText(appendText(table, e.Path), string(e.Kind)), e.Target)
		table = binary.AppendUvarint(binary.AppendUvarint(table, uint64(e.Size)), uint64(e.Mode))
	}
	for _, size := range sizes {
		table = binary.AppendUvarint(table, uint64(size))
	}
	return table
}

func decodeTable(table []byte) (entries []sandbox.Entry, sizes []int, ok bool) {
	ok = true
	number := func() uint64 {
		n, size := binary.Uvarint(table)
		ok, table = ok && size > 0, table[max(size, 0):]
		return n
	}
	text := func() string {
		size := number()
		if size > uint64(len(table)) {
			size, ok = 0, false
		}
		found := string(table[:size])
		table = table[size:]
		return strings.ToValidUTF8(found, "\uFFFD") // as JSON would have it
	}
	count := number()
	entries = make([]sandbox.Entry, 0, min(count, 1024))
	for ; ok && count > 0; count-- {
		entries = append(entries, sandbox.Entry{
			Path: text(), Kind: sandbox.Kind(text()), Target: text(), Size: int64(number()), Mode: fs.FileMode(number()),
		})
	}
	for ok && len(table) > 0 {
		sizes = append(sizes, int(number()))
	}
	return entries, sizes, ok
}
