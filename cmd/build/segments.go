package main

import (
	"bytes"
	"encoding/binary"
	"errors"
	"slices"
)

// From the WebAssembly binary format.
const (
	wasmHeaderSize = 8
	dataSection    = 11
	i32Const       = 0x41
	endOfCode      = 0x0b
)

var errSegments = errors.New("the linker's data section has a form that joinSegments does not know")

// joinSegments returns the program with its initial memory as one data segment. Go's linker cuts that memory into as
// many as 100,000 to leave out zeros, but their offsets compress worse than zeros do, and a browser walks them all
// each time it loads or starts the program.
func joinSegments(program []byte) ([]byte, error) {
	r := bytes.NewBuffer(program)
	out := slices.Clone(r.Next(wasmHeaderSize))
	for r.Len() > 0 {
		id := r.Next(1)[0]
		section, err := vector(r)
		if err == nil && id == dataSection {
			section, err = joined(bytes.NewBuffer(section))
		}
		if err != nil {
			return nil, err
		}
		out = appendVector(append(out, id), section)
	}
	return out, nil
}

func joined(r *bytes.Buffer) ([]byte, error) {
	count, err := binary.ReadUvarint(r)
	if err != nil {
		return nil, errSegments
	}
	var memory []byte
	for range count {
		if !bytes.Equal(r.Next(2), []byte{0, i32Const}) {
			return nil, errSegments
		}
		// An offset is signed, which reads the same while it is positive.
		offset, err := binary.ReadUvarint(r)
		if err != nil || !bytes.Equal(r.Next(1), []byte{endOfCode}) {
			return nil, errSegments
		}
		data, err := vector(r)
		if err != nil {
			return nil, err
		}
		memory = append(memory, make([]byte, max(0, int(offset)+len(data)-len(memory)))...)
		copy(memory[offset:], data)
	}
	return appendVector([]byte{1, 0, i32Const, 0, endOfCode}, memory), nil
}

func vector(r *bytes.Buffer) ([]byte, error) {
	size, err := binary.ReadUvarint(r)
	if err != nil || size > uint64(r.Len()) {
		return nil, errSegments
	}
	return r.Next(int(size)), nil
}

func appendVector(out, data []byte) []byte {
	return append(binary.AppendUvarint(out, uint64(len(data))), data...)
}
