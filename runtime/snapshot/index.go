package snapshot

import (
	"context"
	"crypto/sha256"
	"maps"
	"slices"
	"sync"

	"tabwright/runtime/store"
)

// index is a store that knows which pack holds a blob. It may be behind the store, since any tab writes and
// collects packs, but it cannot mislead: a pack's name fixes its content.
type index struct {
	store.Store

	mu    sync.Mutex
	packs map[string][]slot // with no slots where neither copy of the list is whole
	slots map[id]*slot
}

// Indexed returns s with a memory of what its packs hold. This package takes any store,
// but has to read the packs' lists at each call on another.
func Indexed(s store.Store) store.Store { return indexOf(s) }

func indexOf(s store.Store) *index {
	if x, ok := s.(*index); ok {
		return x
	}
	return &index{Store: s, packs: map[string][]slot{}, slots: map[id]*slot{}}
}

// refresh catches up with the store.
func (x *index) refresh(ctx context.Context) error {
	x.mu.Lock()
	defer x.mu.Unlock()
	keys, err := x.Keys(ctx, store.Blobs, store.Prefix(packPrefix))
	if err != nil {
		return err
	}
	var unknown []string
	kept := make(map[string][]slot, len(keys))
	for _, key := range keys {
		if name := key[len(packPrefix):]; x.packs[name] != nil {
			kept[name] = x.packs[name]
		} else {
			unknown = append(unknown, name)
		}
	}
	if len(kept) < len(x.packs) {
		x.packs, x.slots = map[string][]slot{}, map[id]*slot{}
		for name, slots := range kept {
			x.learn(name, slots)
		}
	}
	lists, err := x.Get(ctx, store.Blobs, prefixed(listPrefix, unknown)...)
	for i, list := range lists {
		name := unknown[i]
		slots := slotsOf(name, list)
		if slots == nil {
			packs, err := x.Get(ctx, store.Blobs, packPrefix+name)
			if err != nil {
				return err
			}
			slots = slotsOf(name, listIn(packs[0]))
		}
		x.learn(name, slots)
	}
	return err
}

func (x *index) learn(name string, slots []slot) {
	x.packs[name] = slots
	for i := range slots {
		x.slots[slots[i].id] = &slots[i]
	}
}

func prefixed(prefix string, names []string) []string {
	keys := make([]string, len(names))
	for i, name := range names {
		keys[i] = prefix + name
	}
	return keys
}

// locate returns the slot of each blob, and nil where none is known.
func (x *index) locate(ids []id) []*slot {
	x.mu.Lock()
	defer x.mu.Unlock()
	slots := make([]*slot, len(ids))
	for i, wanted := range ids {
		slots[i] = x.slots[wanted]
	}
	return slots
}

// unpack fills in each blob that is still nil, if it has a slot and is whole there.
func (x *index) unpack(ctx context.Context, slots []*slot, blobs [][]byte) error {
	wanted := map[string][]int{}
	for i, s := range slots {
		if s != nil && blobs[i] == nil {
			wanted[s.pack] = append(wanted[s.pack], i)
		}
	}
	for names := range slices.Chunk(slices.Collect(maps.Keys(wanted)), batchBytes/packBytes) {
		packs, err := x.Get(ctx, store.Blobs, prefixed(packPrefix, names)...)
		if err != nil {
			return err
		}
		for p, name := range names {
			for _, i := range wanted[name] {
				blobs[i] = slots[i].take(packs[p])
			}
		}
	}
	return nil
}

// blobs returns one value for each ID, nil where there is none.
func (x *index) blobs(ctx context.Context, ids []id) ([][]byte, error) {
	blobs := make([][]byte, len(ids))
	err := x.unpack(ctx, x.locate(ids), blobs)
	if err != nil || !slices.ContainsFunc(blobs, func(data []byte) bool { return data == nil }) {
		return blobs, err
	}
	if err := x.refresh(ctx); err != nil {
		return nil, err
	} else if err := x.unpack(ctx, x.locate(ids), blobs); err != nil {
		return nil, err
	}
	var keys []string
	for i, data := range blobs {
		if data == nil {
			keys = append(keys, ids[i].key())
		}
	}
	loose, err := x.Get(ctx, store.Blobs, keys...)
	for i := 0; err == nil && i < len(blobs); i++ {
		if blobs[i] == nil {
			blobs[i], loose = loose[0], loose[1:]
		}
	}
	return blobs, err
}

// folders is blobs for the IDs of folders. A few are likely those of a small save, which are in no pack, and
// finding them whole spares listing every pack.
func (x *index) folders(ctx context.Context, ids []id) ([][]byte, error) {
	if len(ids) >= minPacked {
		return x.blobs(ctx, ids)
	}
	keys := make([]string, len(ids))
	for i, wanted := range ids {
		keys[i] = wanted.key()
	}
	loose, err := x.Get(ctx, store.Blobs, keys...)
	if err != nil || slices.EqualFunc(loose, ids, func(data []byte, i id) bool { return sha256.Sum256(data) == i }) {
		return loose, err
	}
	return x.blobs(ctx, ids)
}

// records returns the batch that stores the blobs, but does not pack again what a pack has. Where that copy is
// damaged, the blob gets a record of its own, on which readers fall back.
func (x *index) records(ctx context.Context, blobs []blob) (batch store.Batch, err error) {
	if len(blobs) < minPacked {
		return records(blobs), nil
	} else if err := x.refresh(ctx); err != nil {
		return nil, err
	}
	ids, packed := make([]id, len(blobs)), make([][]byte, len(blobs))
	for i, b := range blobs {
		ids[i] = b.id
	}
	slots := x.locate(ids)
	if err := x.unpack(ctx, slots, packed); err != nil {
		return nil, err
	}
	var fresh []blob
	for i, b := range blobs {
		if slots[i] == nil {
			fresh = append(fresh, b)
		} else if packed[i] == nil {
			batch = append(batch, b.put())
		}
	}
	return append(batch, records(fresh)...), nil
}
