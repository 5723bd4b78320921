package snapshot

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"path"
	"slices"

	"tabwright/sandbox"
)

// Captured is a sandbox's tree, as far as it could be taken.
type Captured struct {
	Tree Tree
	// Again holds what the next capture should start with: the files that were
	// left out, and those that changed while they were read.
	Again []sandbox.Entry
	// LeftOut, if set, names the first file that the tree lacks, and the cause.
	LeftOut *fs.PathError
}

// Capture returns the tree of a sandbox that held base and has reported changes.
// It takes nothing on trust: it checks each path, and hashes what it reads.
func (w *Writer) Capture(ctx context.Context, base Tree, source Source, changes []sandbox.Entry) (Captured, error) {
	c := capture{Writer: w, source: source, tree: base, again: map[string]retry{}}
	for batch := range batches(changes, sizeOf) {
		if err := c.take(ctx, batch); err != nil {
			return Captured{}, w.settle(err)
		}
	}
	if err := w.settle(nil); err != nil {
		return Captured{}, err
	}
	result := Captured{Tree: c.tree.sealed()}
	for _, name := range slices.Sorted(maps.Keys(c.again)) {
		r := c.again[name]
		if result.Again = append(result.Again, r.Entry); r.cause != nil && result.LeftOut == nil {
			result.LeftOut = &fs.PathError{Op: "save", Path: name, Err: r.cause}
		}
	}
	return result, nil
}

type capture struct {
	*Writer
	source Source
	tree   Tree
	again  map[string]retry
	above  map[string]bool // the folders that hold anything in again
}

type retry struct {
	sandbox.Entry
	cause error
}

type outcome struct {
	sandbox.File
	err error
}

func (c *capture) take(ctx context.Context, entries []sandbox.Entry) error {
	var wanted []string
	for _, e := range entries {
		if e.Kind == sandbox.Regular && check(e) == nil && !sandbox.InBuildCache(e.Path) {
			wanted = append(wanted, e.Path)
		}
	}
	read, err := c.read(ctx, wanted)
	if err != nil {
		return err
	}
	contents := make([][]byte, len(read))
	for i, got := range read {
		contents[i] = got.Data
	}
	sums, err := Digest(ctx, contents)
	if err != nil {
		return err
	}
	for _, e := range entries {
		if sandbox.InBuildCache(e.Path) || e.Path == "." {
			continue
		}
		c.supersede(e)
		got := outcome{sandbox.File{Entry: e}, check(e)}
		var content id
		if e.Kind == sandbox.Regular && got.err == nil {
			got, read, content, sums = read[0], read[1:], sums[0], sums[1:]
		}
		if got.err == nil {
			err = c.put(ctx, got.File, content)
		}
		if err != nil {
			return err
		} else if e.Kind != sandbox.Missing && (got.err != nil || got.Entry != e) {
			c.remember(e, got)
		}
	}
	return nil
}

// put stores the file's content unless the prior tree has it at that path.
func (c *capture) put(ctx context.Context, file sandbox.File, content id) error {
	n := nodeOf(file, content)
	if c.tree.put(file.Path, n); n.size == 0 || c.prior.at(file.Path).content == content {
		return nil
	}
	return c.add(ctx, blob{content, file.Data})
}

func (c *capture) remember(e sandbox.Entry, got outcome) {
	if got.err == nil {
		// Asking for what was found lets the next capture end the matter.
		if e = got.Entry; e.Kind != sandbox.Regular {
			return
		}
	}
	c.again[e.Path] = retry{e, got.err}
	if c.above == nil {
		c.above = map[string]bool{}
	}
	for dir := path.Dir(e.Path); !c.above[dir]; dir = path.Dir(dir) {
		c.above[dir] = true
	}
}

// supersede forgets the retries that a later entry has made pointless.
func (c *capture) supersede(e sandbox.Entry) {
	delete(c.again, e.Path)
	if e.Kind != sandbox.Dir && c.above[e.Path] {
		maps.DeleteFunc(c.again, func(name string, _ retry) bool {
			return len(name) > len(e.Path) && name[:len(e.Path)+1] == e.Path+"/"
		})
	}
}

// read halves a batch that fails, so that a file which cannot be read costs only itself.
func (c *capture) read(ctx context.Context, paths []string) ([]outcome, error) {
	if len(paths) == 0 {
		return nil, nil
	}
	files, err := c.source.Read(ctx, paths...)
	if err == nil && len(files) != len(paths) {
		err = errors.New("the sandbox did not return it")
	}
	switch {
	case err == nil:
		read := make([]outcome, len(files))
		for i, file := range files {
			file.Path, file.Size = paths[i], int64(len(file.Data))
			read[i] = outcome{file, check(file.Entry)}
		}
		return read, nil
	case errors.Is(err, sandbox.ErrLost) || ctx.Err() != nil:
		return nil, err
	case len(paths) == 1:
		if failed, ok := errors.AsType[*fs.PathError](err); ok {
			err = failed.Err
		}
		return []outcome{{err: err}}, nil
	}
	first, err := c.read(ctx, paths[:len(paths)/2])
	if err != nil {
		return nil, err
	}
	second, err := c.read(ctx, paths[len(paths)/2:])
	return append(first, second...), err
}

// Condense drops each change that a later one repeats, so that a list of unsaved
// changes grows with the paths in it and not with time.
func Condense(changes []sandbox.Entry) []sandbox.Entry {
	seen := map[sandbox.Entry]bool{}
	var kept []sandbox.Entry
	for _, e := range slices.Backward(changes) {
		if key := (sandbox.Entry{Path: e.Path, Kind: e.Kind}); !seen[key] {
			seen[key], kept = true, append(kept, e)
		}
	}
	slices.Reverse(kept)
	return kept
}
