package snapshot

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"hash/crc32"
	"slices"

	"tabwright/runtime/store"
)

// IndexedDB's time goes by the record more than by the byte, so small blobs that are written together share one:
// a pack. It starts with the list of what it holds, and is named by that list's hash. A second record repeats
// the list, to be read without the rest. docs/storage.md has the format.
const (
	packPrefix = "pack/"
	listPrefix = "list/"

	packBytes = 256 << 10 // what one pack holds at most
	maxPacked = 32 << 10  // a larger blob has a record of its own
	minPacked = 32        // and so has each of fewer blobs than this

	numberSize = 4
	rowSize    = sha256.Size + 2*numberSize
)

type blob struct {
	id   id
	data []byte
}

func (b blob) small() bool   { return len(b.data) <= maxPacked }
func (b blob) put() store.Op { return store.Put(store.Blobs, b.id.key(), b.data) }

// records returns the batch that stores the blobs.
func records(blobs []blob) (batch store.Batch) {
	var small []blob
	for _, b := range blobs {
		if b.small() {
			small = append(small, b)
		} else {
			batch = append(batch, b.put())
		}
	}
	if len(small) < minPacked {
		for _, b := range small {
			batch = append(batch, b.put())
		}
		return batch
	}
	for len(small) > 0 {
		count, size := 0, 0
		for ; count < len(small) && size+len(small[count].data) <= packBytes; count++ {
			size += len(small[count].data)
		}
		batch, small = append(batch, putPack(small[:count], size)...), small[count:]
	}
	return batch
}

func putPack(blobs []blob, size int) store.Batch {
	pack := make([]byte, 0, numberSize+rowSize*len(blobs)+size)
	pack = binary.LittleEndian.AppendUint32(pack, uint32(len(blobs)))
	for _, b := range blobs {
		pack = binary.LittleEndian.AppendUint32(appendID(pack, b.id), uint32(len(b.data)))
		pack = binary.LittleEndian.AppendUint32(pack, crc32.ChecksumIEEE(b.data))
	}
	list := pack[numberSize:]
	for _, b := range blobs {
		pack = append(pack, b.data...)
	}
	name := nameOf(list)
	return store.Batch{store.Put(store.Blobs, listPrefix+name, list), store.Put(store.Blobs, packPrefix+name, pack)}
}

func nameOf(list []byte) string { return id(sha256.Sum256(list)).key() }

// listIn returns what stands in a pack where its list should.
func listIn(pack []byte) []byte {
	if len(pack) < numberSize {
		return nil
	}
	size := int64(binary.LittleEndian.Uint32(pack)) * rowSize
	return pack[numberSize:min(int64(len(pack)), numberSize+size)]
}

// A slot is a blob's place in a pack.
type slot struct {
	id                     id
	pack                   string
	offset, size, checksum uint32
}

// slotsOf returns nil unless the list is that of the pack with this name.
func slotsOf(name string, list []byte) []slot {
	if nameOf(list) != name || len(list)%rowSize != 0 {
		return nil
	}
	slots, offset := make([]slot, 0, len(list)/rowSize), uint32(numberSize+len(list))
	for row := range slices.Chunk(list, rowSize) {
		numbers := row[sha256.Size:]
		size, checksum := binary.LittleEndian.Uint32(numbers), binary.LittleEndian.Uint32(numbers[numberSize:])
		slots, offset = append(slots, slot{id(row), name, offset, size, checksum}), offset+size
	}
	return slots
}

// take returns the blob, or nil if that part of the pack is damaged.
func (s slot) take(pack []byte) []byte {
	end := int64(s.offset) + int64(s.size)
	if end > int64(len(pack)) || crc32.ChecksumIEEE(pack[s.offset:end]) != s.checksum {
		return nil
	}
	return bytes.Clone(pack[s.offset:end])
}
