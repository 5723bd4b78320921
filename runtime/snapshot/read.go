package snapshot

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"tabwright/runtime/store"
	"tabwright/sandbox"
)

// ErrDamaged means that storage does not hold what a snapshot refers to.
var ErrDamaged = fmt.Errorf("%w: the saved copy is damaged", store.ErrFailed)

// Source is the reading half of a sandbox, which a stored tree can stand in for.
type Source interface {
	Stat(ctx context.Context, paths ...string) ([]sandbox.Entry, error)
	List(ctx context.Context, dirs ...string) ([]sandbox.Entry, error)
	Read(ctx context.Context, paths ...string) ([]sandbox.File, error)
}

// In returns the tree's files as they are stored in s.
func (t Tree) In(s store.Store) Source { return stored{t, Indexed(s)} }

type stored struct {
	Tree
	store store.Store
}

func (s stored) find(op string, names []string, follow bool) ([]change, error) {
	found := make([]change, len(names))
	for i, name := range names {
		resolved, err := s.resolve(name, follow)
		if err != nil {
			return nil, &fs.PathError{Op: op, Path: name, Err: err}
		}
		if found[i] = (change{name, s.at(resolved)}); follow {
			found[i].path = resolved
		}
	}
	return found, nil
}

func (s stored) Stat(_ context.Context, paths ...string) ([]sandbox.Entry, error) {
	found, err := s.find("stat", paths, true)
	return entriesOf(found), err
}

func (s stored) List(_ context.Context, dirs ...string) ([]sandbox.Entry, error) {
	found, err := s.find("list", dirs, true)
	var entries []sandbox.Entry
	for i, dir := range found {
		if dir.kind == sandbox.Missing {
			return nil, &fs.PathError{Op: "list", Path: dirs[i], Err: fs.ErrNotExist}
		} else if dir.kind != sandbox.Dir {
			return nil, &fs.PathError{Op: "list", Path: dirs[i], Err: errors.New("it is not a folder")}
		}
		start := len(entries)
		for name, n := range dir.dir.all() {
			entries = append(entries, n.entry(path.Join(dirs[i], name)))
		}
		slices.SortFunc(entries[start:], func(a, b sandbox.Entry) int { return strings.Compare(a.Path, b.Path) })
	}
	return entries, err
}

func (s stored) Read(ctx context.Context, paths ...string) ([]sandbox.File, error) {
	found, err := s.find("read", paths, false)
	if err != nil {
		return nil, err
	}
	return fetch(ctx, s.store, found)
}

func entriesOf(changes []change) []sandbox.Entry {
	entries := make([]sandbox.Entry, len(changes))
	for i, c := range changes {
		entries[i] = c.entry(c.path)
	}
	return entries
}

// fetch adds their contents to the files among the changes.
func fetch(ctx context.Context, s store.Store, changes []change) ([]sandbox.File, error) {
	var ids []id
	for _, c := range changes {
		if c.size > 0 {
			ids = append(ids, c.content)
		}
	}
	blobs, err := indexOf(s).blobs(ctx, ids)
	if err != nil {
		return nil, err
	}
	files := make([]sandbox.File, len(changes))
	for i, c := range changes {
		if files[i].Entry = c.entry(c.path); c.size > 0 {
			files[i].Data, blobs = blobs[0], blobs[1:]
		}
		if int64(len(files[i].Data)) != c.size {
			return nil, &fs.PathError{Op: "read", Path: c.path, Err: ErrDamaged}
		}
	}
	return files, nil
}

// Restore takes a sandbox that holds one tree to another, which s has stored.
func Restore(
	ctx context.Context, s store.Store, from, to Tree, apply func(context.Context, ...sandbox.File) error,
) error {
	return Beginning{rest: diff(nil, "", from.top, to.top)}.Restore(ctx, s, apply)
}

// A Beginning is the restoring of a whole tree with its first batch read, which can be done while a sandbox starts.
type Beginning struct {
	first []sandbox.File
	rest  []change
}

// Begin reads the first batch of a tree that s has stored.
func Begin(ctx context.Context, s store.Store, to Tree) (Beginning, error) {
	changes := diff(nil, "", nil, to.top)
	for batch := range batches(changes, change.length) {
		first, err := fetch(ctx, s, batch)
		return Beginning{first, changes[len(batch):]}, err
	}
	return Beginning{}, nil
}

func (c change) length() int64 { return c.size }

// Restore gives a sandbox the tree, which s must still have.
func (b Beginning) Restore(
	ctx context.Context, s store.Store, apply func(context.Context, ...sandbox.File) error,
) error {
	s = Indexed(s)
	// One batch is read while the one before it is applied.
	applied := make(chan error, 1)
	if len(b.first) > 0 {
		go func() { applied <- apply(ctx, b.first...) }()
	} else {
		applied <- nil
	}
	for batch := range batches(b.rest, change.length) {
		files, err := fetch(ctx, s, batch)
		if err = errors.Join(<-applied, err); err != nil {
			return err
		}
		go func() { applied <- apply(ctx, files...) }()
	}
	return <-applied
}

// Walk calls visit with everything that a snapshot of the source would hold, parents first.
func Walk(ctx context.Context, source Source, visit func(sandbox.File) error) error {
	for dirs := []string{"."}; len(dirs) > 0; {
		entries, err := source.List(ctx, dirs...)
		if err != nil {
			return err
		}
		dirs, entries = nil, slices.DeleteFunc(entries, func(e sandbox.Entry) bool {
			return sandbox.InBuildCache(e.Path) || check(e) != nil
		})
		for batch := range batches(entries, sizeOf) {
			files, err := source.Read(ctx, pathsOf(batch)...)
			if err != nil {
				return err
			}
			for _, file := range files {
				if file.Kind == sandbox.Missing || check(file.Entry) != nil {
					continue
				} else if file.Kind == sandbox.Dir {
					dirs = append(dirs, file.Path)
				}
				if err := visit(file); err != nil {
					return err
				}
			}
		}
	}
	return nil
}
