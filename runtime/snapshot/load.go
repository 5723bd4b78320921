package snapshot

import (
	"cmp"
	"context"
	"crypto/sha256"

	"tabwright/runtime/store"
)

// Load reads the tree with that root, but for the folders that known has in the same place.
func Load(ctx context.Context, s store.Store, root string, known Tree) (Tree, error) {
	if root == "" {
		return Tree{}, nil
	} else if root == known.Root() {
		return known, nil
	}
	top, ok := parseID(root)
	if !ok {
		return Tree{}, ErrDamaged
	}
	l := loader{folders: map[id]*folder{}}
	t := Tree{l.link(top)}
	l.replaces = map[*folder]*folder{t.top: known.top}
	if err := l.load(ctx, s, func(*folder) {}); err != nil {
		return Tree{}, err
	} else if l.damaged {
		return Tree{}, ErrDamaged
	}
	t.top.settle()
	return t, nil
}

// loader reads folders level by level, each of them once.
type loader struct {
	folders map[id]*folder
	// replaces gives the folder of a known tree that was in the same place.
	replaces map[*folder]*folder
	wanted   []*folder
	damaged  bool
}

// fill decodes a folder. What it shares with the one that stood in its place is not wanted.
func (l *loader) fill(f *folder, blob []byte) (ok bool) {
	old := l.replaces[f]
	if old == nil {
		return f.decode(blob, l.link)
	}
	for child := range old.children {
		l.folders[child.id] = cmp.Or(l.folders[child.id], child)
	}
	ok = f.decode(blob, l.link)
	for i, shard := range f.shards {
		l.replaces[shard] = old.shard(i)
	}
	for name, n := range f.names {
		l.replaces[n.dir] = old.names[name].dir
	}
	return ok
}

func (l *loader) link(i id) *folder {
	if l.folders[i] == nil && i != (id{}) {
		l.folders[i] = &folder{id: i}
		l.wanted = append(l.wanted, l.folders[i])
	}
	return l.folders[i]
}

func (l *loader) load(ctx context.Context, s store.Store, loaded func(*folder)) error {
	x := indexOf(s)
	for len(l.wanted) > 0 {
		level := l.wanted[:min(len(l.wanted), batchCount)]
		l.wanted = l.wanted[len(level):]
		ids := make([]id, len(level))
		for i, f := range level {
			ids[i] = f.id
		}
		blobs, err := x.folders(ctx, ids)
		if err != nil {
			return err
		}
		for i, f := range level {
			if sha256.Sum256(blobs[i]) != f.id || !l.fill(f, blobs[i]) {
				l.damaged = true
			}
			loaded(f)
		}
	}
	return nil
}

// settle seals what has just been loaded.
func (f *folder) settle() {
	if f == nil || f.sealed {
		return
	}
	for child := range f.children {
		child.settle()
	}
	f.tally()
	f.sealed = true
}
