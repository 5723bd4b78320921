package snapshot

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"slices"
	"strings"

	"tabwright/runtime/store"
	"tabwright/sandbox"
)

// What one round trip to storage or a sandbox carries, unless a single file is larger.
const (
	batchBytes = 4 << 20
	batchCount = 1000
)

func batches[T any](items []T, size func(T) int64) iter.Seq[[]T] {
	return func(yield func([]T) bool) {
		for start := 0; start < len(items); {
			end := start + 1
			for total := size(items[start]); end < min(len(items), start+batchCount); end++ {
				if total += size(items[end]); total > batchBytes {
					break
				}
			}
			if !yield(items[start:end]) {
				return
			}
			start = end
		}
	}
}

func sizeOf(e sandbox.Entry) int64 { return max(e.Size, 0) }

func pathsOf(entries []sandbox.Entry) []string {
	paths := make([]string, len(entries))
	for i, e := range entries {
		paths[i] = e.Path
	}
	return paths
}

// check says why a snapshot cannot hold the entry, if it cannot.
func check(e sandbox.Entry) error {
	switch e.Kind {
	case sandbox.Missing, sandbox.Dir:
	case sandbox.Regular:
		if e.Size > sandbox.MaxFileSize {
			return sandbox.ErrTooLarge
		}
	case sandbox.Symlink:
		if e.Target == "" || len(e.Target) > MaxPath || strings.Contains(e.Target, "\x00") {
			return errors.New("the link's target is not a path")
		}
	default:
		return fmt.Errorf("%q is no kind of file", e.Kind)
	}
	return CheckPath(e.Path)
}

// Writer stores one snapshot. It commits blobs as they mount up, but nothing
// refers to them before the caller commits a root with the batch from Finish.
// Until then the caller keeps Collect from running.
type Writer struct {
	store   *index
	prior   Tree
	written map[id]bool
	batch   []blob
	size    int
	// committing brings the outcome of the batch before, which is stored while this one mounts up.
	// No commit outlasts the exported method that began it.
	committing chan error
}

// NewWriter returns a writer to s, in which prior is stored already.
func NewWriter(s store.Store, prior Tree) *Writer {
	return &Writer{store: indexOf(s), prior: prior, written: map[id]bool{}}
}

func (w *Writer) add(ctx context.Context, b blob) error {
	if w.written[b.id] {
		return nil
	}
	if len(w.batch) >= batchCount || w.size >= batchBytes {
		if err := w.settle(nil); err != nil {
			return err
		}
		batch, err := w.store.records(ctx, w.batch)
		if err != nil {
			return err
		}
		outcome := make(chan error, 1)
		if w.batch, w.size = nil, 0; len(batch) > 0 {
			w.committing = outcome
			go func() { outcome <- w.store.Commit(ctx, batch) }()
		}
	}
	w.written[b.id], w.size, w.batch = true, w.size+len(b.data), append(w.batch, b)
	return nil
}

// settle waits for the commit that is under way, and returns err or else its failure.
func (w *Writer) settle(err error) error {
	if w.committing != nil {
		err, w.committing = cmp.Or(err, <-w.committing), nil
	}
	return err
}

// Digest returns the SHA-256 hash of each content. A browser's own is many times as fast as Go's in WebAssembly.
var Digest = func(_ context.Context, contents [][]byte) ([][sha256.Size]byte, error) {
	sums := make([][sha256.Size]byte, len(contents))
	for i, content := range contents {
		sums[i] = sha256.Sum256(content)
	}
	return sums, nil
}

func nodeOf(file sandbox.File, content id) node {
	n := node{kind: file.Kind}
	switch file.Kind {
	case sandbox.Symlink:
		n.target = file.Target
	case sandbox.Dir:
		n.mode = file.Mode.Perm()
	case sandbox.Regular:
		n.mode, n.size, n.content = file.Mode.Perm(), int64(len(file.Data)), content
	}
	return n
}

func lengthOf(file sandbox.File) int64 { return int64(len(file.Data)) }

// Apply returns the tree that Sandbox.Apply would make of t.
func (w *Writer) Apply(ctx context.Context, t Tree, files []sandbox.File) (Tree, error) {
	if err := w.settle(w.apply(ctx, &t, files)); err != nil {
		return Tree{}, err
	}
	return t.sealed(), nil
}

// A Stream calls add with one file after another, so that they need not all be in memory. It can be run again.
type Stream func(add func(sandbox.File) error) error

// All returns the stream's files.
func (s Stream) All() (files []sandbox.File, err error) {
	err = s(func(file sandbox.File) error {
		files = append(files, file)
		return nil
	})
	return files, err
}

// ApplyStream is Apply for the files of a stream.
func (w *Writer) ApplyStream(ctx context.Context, t Tree, stream Stream) (Tree, error) {
	var files []sandbox.File
	size := 0
	err := stream(func(file sandbox.File) error {
		if files, size = append(files, file), size+len(file.Data); len(files) < batchCount && size < batchBytes {
			return nil
		}
		full := files
		files, size = nil, 0
		return w.apply(ctx, &t, full)
	})
	if err != nil {
		return Tree{}, w.settle(err)
	}
	return w.Apply(ctx, t, files)
}

func (w *Writer) apply(ctx context.Context, t *Tree, files []sandbox.File) error {
	type placed struct {
		path string
		blob
	}
	var added []*placed
	for batch := range batches(files, lengthOf) {
		contents := make([][]byte, len(batch))
		for i, file := range batch {
			contents[i] = file.Data
		}
		sums, err := Digest(ctx, contents)
		if err != nil {
			return err
		}
		for i, file := range batch {
			resolved, err := t.resolve(file.Path, false)
			name := file.Path
			if file.Path, file.Size = resolved, lengthOf(file); err == nil {
				err = check(file.Entry)
			}
			if err != nil {
				return &fs.PathError{Op: "write", Path: name, Err: err}
			} else if sandbox.InBuildCache(file.Path) {
				continue
			}
			n := nodeOf(file, sums[i])
			if t.put(file.Path, n); n.size > 0 {
				added = append(added, &placed{file.Path, blob{n.content, file.Data}})
			}
		}
	}
	// Files are read in the order of their paths, so that is the order in which to pack them.
	slices.SortFunc(added, func(a, b *placed) int { return strings.Compare(a.path, b.path) })
	// Even a content that the tree had is added, so that adding a file again mends a damaged one.
	for _, a := range added {
		if err := w.add(ctx, a.blob); err != nil {
			return err
		}
	}
	return nil
}

// Finish returns the rest of what has to be stored for next.
func (w *Writer) Finish(ctx context.Context, next Tree) (store.Batch, error) {
	if err := w.settle(w.addFolder(ctx, w.prior.top, next.top)); err != nil {
		return nil, err
	}
	return w.store.records(ctx, w.batch)
}

func (w *Writer) addFolder(ctx context.Context, prior, next *folder) error {
	if next == nil || next.id == prior.identity() {
		return nil
	}
	for i, shard := range next.shards {
		if err := w.addFolder(ctx, prior.shard(i), shard); err != nil {
			return err
		}
	}
	var earlier map[string]node
	if prior != nil {
		earlier = prior.names
	}
	for name, n := range next.names {
		if err := w.addFolder(ctx, earlier[name].dir, n.dir); err != nil {
			return err
		}
	}
	return w.add(ctx, blob{next.id, next.encode()})
}
