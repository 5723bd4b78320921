package main

import (
	"bytes"
	"encoding/binary"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func TestJoinedSegmentsFillTheSameMemory(t *testing.T) {
	const before, after = "\x00asm\x01\x00\x00\x00\x0a\x04code", "\x00\x04name"
	program := func(data []byte) []byte {
		return slices.Concat([]byte(before), appendVector([]byte{dataSection}, data), []byte(after))
	}
	rapid.Check(t, func(t *rapid.T) {
		pieces := rapid.SliceOf(rapid.SliceOf(rapid.Byte())).Draw(t, "pieces")
		section := binary.AppendUvarint(nil, uint64(len(pieces)))
		var memory []byte
		var segments [][]byte
		for _, piece := range pieces {
			memory = append(memory, make([]byte, rapid.IntRange(0, 300).Draw(t, "gap"))...)
			offset := binary.AppendUvarint([]byte{0, i32Const}, uint64(len(memory)))
			segments = append(segments, appendVector(append(offset, endOfCode), piece))
			memory = append(memory, piece...)
		}
		section = append(section, slices.Concat(rapid.Permutation(segments).Draw(t, "order")...)...)
		got, err := joinSegments(program(section))
		if want := program(appendVector([]byte{1, 0, i32Const, 0, endOfCode}, memory)); err != nil || !bytes.Equal(got, want) {
			t.Fatalf("got %q, %v; want %q", got, err, want)
		}
	})
	for name, section := range map[string]string{
		"passive":   "\x01\x01\x01x",
		"cut short": "\x01\x00\x41\x00\x0b\x09x",
	} {
		if _, err := joinSegments(program([]byte(section))); err == nil {
			t.Errorf("a %s segment was accepted", name)
		}
	}
}
