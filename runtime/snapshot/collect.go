package snapshot

import (
	"context"
	"crypto/sha256"
	"errors"
	"maps"
	"slices"

	"tabwright/runtime/store"
)

// reach returns the blobs that the roots lead to, each with its size if it is a file's content.
func reach(ctx context.Context, s store.Store, roots []string) (map[id]int64, error) {
	l, reached := loader{folders: map[id]*folder{}}, map[id]int64{}
	for _, root := range roots {
		if top, ok := parseID(root); ok {
			l.link(top)
		}
	}
	err := l.load(ctx, s, func(f *folder) {
		reached[f.id] = 0
		for _, n := range f.names {
			reached[n.content] = n.size
		}
		f.names, f.shards = nil, nil // only the ID is needed from here on
	})
	return reached, err
}

// EachBlob calls visit with every blob that the roots lead to, but for those that are gone or damaged.
func EachBlob(ctx context.Context, s store.Store, roots []string, visit func(store.Record) error) error {
	x := indexOf(s)
	reached, err := reach(ctx, x, roots)
	if err != nil {
		return err
	}
	// Neighbours in a pack are read together.
	ids := slices.Collect(maps.Keys(reached))
	var packed, loose []id
	byPack := map[string][]id{}
	for i, s := range x.locate(ids) {
		if s == nil {
			loose = append(loose, ids[i])
		} else {
			byPack[s.pack] = append(byPack[s.pack], s.id)
		}
	}
	for _, neighbours := range byPack {
		packed = append(packed, neighbours...)
	}
	for batch := range batches(append(packed, loose...), func(i id) int64 { return reached[i] }) {
		blobs, err := x.blobs(ctx, batch)
		for i := 0; err == nil && i < len(blobs); i++ {
			if len(blobs[i]) > 0 && sha256.Sum256(blobs[i]) == batch[i] {
				err = visit(store.Record{Key: batch[i].key(), Value: blobs[i]})
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// Add stores a blob that EachBlob gave. The key is worked out anew, so no blob can pass for another.
func (w *Writer) Add(ctx context.Context, data []byte) error {
	return w.settle(w.add(ctx, blob{sha256.Sum256(data), data}))
}

// Collect removes every blob that none of the roots leads to. The caller keeps
// all readers and writers out.
func Collect(ctx context.Context, s store.Store, roots []string) error {
	x := indexOf(s)
	reached, err := reach(ctx, x, roots)
	if err != nil {
		return err
	} else if err := x.refresh(ctx); err != nil {
		return err
	}
	needed, mixed := map[string]bool{}, map[string][]slot{}
	x.mu.Lock()
	for name, slots := range x.packs {
		live := slices.DeleteFunc(slices.Clone(slots), func(s slot) bool {
			_, ok := reached[s.id]
			return !ok
		})
		if len(live) > 0 {
			needed[packPrefix+name], needed[listPrefix+name] = true, true
			if len(live) < len(slots) {
				mixed[name] = live
			}
		}
	}
	x.mu.Unlock()
	err = sweep(ctx, x, func(key string) bool {
		i, loose := parseID(key)
		_, ok := reached[i]
		return loose && ok || needed[key]
	})
	if err != nil {
		return err
	}
	// What cannot be moved for lack of room stays where it is until the next time.
	if err := repack(ctx, x, mixed); !errors.Is(err, store.ErrFull) {
		return err
	}
	return nil
}

// repack replaces each of those packs by what it has in those slots.
func repack(ctx context.Context, s store.Store, live map[string][]slot) error {
	const atOnce = 4 // few, so that little room is needed
	for names := range slices.Chunk(slices.Collect(maps.Keys(live)), atOnce) {
		packs, err := s.Get(ctx, store.Blobs, prefixed(packPrefix, names)...)
		if err != nil {
			return err
		}
		var batch store.Batch
		for p, name := range names {
			var kept []blob
			for _, slot := range live[name] {
				if data := slot.take(packs[p]); data != nil {
					kept = append(kept, blob{slot.id, data})
				}
			}
			batch = append(batch, store.Delete(store.Blobs, listPrefix+name), store.Delete(store.Blobs, packPrefix+name))
			batch = append(batch, records(kept)...)
		}
		if err := s.Commit(ctx, batch); err != nil {
			return err
		}
	}
	return nil
}

// sweep removes the records that are not needed.
func sweep(ctx context.Context, s store.Store, needed func(key string) bool) error {
	keys, err := s.Keys(ctx, store.Blobs, store.Range{})
	if err != nil {
		return err
	}
	// Neighbours go in one range, which is what makes deleting a large project quick.
	var garbage store.Batch
	adjacent := false
	for _, key := range keys {
		if needed(key) {
			adjacent = false
		} else if op := store.Delete(store.Blobs, key); adjacent {
			garbage[len(garbage)-1].Delete.To = op.Delete.To
		} else {
			garbage, adjacent = append(garbage, op), true
		}
	}
	for batch := range slices.Chunk(garbage, batchCount) {
		if err := s.Commit(ctx, batch); err != nil {
			return err
		}
	}
	return nil
}
