package snapshot

import (
	"context"
	"errors"
	"path"
	"slices"

	"tabwright/runtime/store"
	"tabwright/sandbox"
)

// Salvage calls visit with all that can still be read of a tree, parents first, and returns the paths of the rest.
// That of a folder which has lost some or all of its names ends in a slash. If the top of the tree
// cannot be read, it visits nothing and returns ErrDamaged.
func Salvage(ctx context.Context, s store.Store, root string, visit func(sandbox.File) error) (lost []string, err error) {
	rootID, ok := parseID(root)
	if !ok {
		return nil, ErrDamaged
	}
	l, broken := loader{folders: map[id]*folder{}}, map[*folder]bool{}
	top := l.link(rootID)
	err = l.load(ctx, s, func(f *folder) {
		if f.names == nil && f.shards == nil {
			broken[f] = true
		}
	})
	if err != nil {
		return nil, err
	} else if broken[top] {
		return nil, ErrDamaged
	}
	found := []change{{".", node{kind: sandbox.Dir, dir: top}}}
	for i := 0; i < len(found); i++ {
		parent := found[i]
		if parent.dir.lacksNames(broken) {
			lost = append(lost, parent.path+"/")
		}
		for name, n := range parent.dir.all() {
			found = append(found, change{path.Join(parent.path, name), n})
		}
	}
	for batch := range batches(found[1:], func(c change) int64 { return c.size }) {
		files, gone, err := fetchIntact(ctx, s, batch)
		for i := 0; err == nil && i < len(files); i++ {
			err = visit(files[i])
		}
		if err != nil {
			return nil, err
		}
		lost = append(lost, gone...)
	}
	slices.Sort(lost)
	return lost, nil
}

// lacksNames reports whether the folder or one of its shards is among the broken.
func (f *folder) lacksNames(broken map[*folder]bool) bool {
	return f != nil && (broken[f] || slices.ContainsFunc(f.shards, func(s *folder) bool { return s.lacksNames(broken) }))
}

// fetchIntact is fetch without the damaged files, which it finds by halving.
func fetchIntact(ctx context.Context, s store.Store, changes []change) (files []sandbox.File, lost []string, err error) {
	if files, err = fetch(ctx, s, changes); !errors.Is(err, ErrDamaged) {
		return files, nil, err
	} else if len(changes) == 1 {
		return nil, []string{changes[0].path}, nil
	}
	for half := range slices.Chunk(changes, (len(changes)+1)/2) {
		some, gone, err := fetchIntact(ctx, s, half)
		if err != nil {
			return nil, nil, err
		}
		files, lost = append(files, some...), append(lost, gone...)
	}
	return files, lost, nil
}
