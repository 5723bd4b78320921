package workspace

import (
	"context"

	"tabwright/runtime/snapshot"
	"tabwright/runtime/store"
	"tabwright/sandbox"
)

// Mark commits the batch that with returns for the newest saved snapshot, which then stays.
// Unlike Save it asks no sandbox and waits for no writer.
func (w *Workspace) Mark(ctx context.Context, with func(revision int, root string) store.Batch) error {
	return w.m.withBlobs(ctx, func() error {
		now, _, err := w.refresh(ctx)
		if err != nil {
			return err
		}
		return w.m.Store.Commit(ctx, append(with(now.Revision, now.Root), pins(w.id, now.Root)...))
	})
}

func pins(id string, roots ...string) (batch store.Batch) {
	for _, root := range roots {
		if root != "" {
			batch = append(batch, pin(id, root))
		}
	}
	return batch
}

// Trees is the way to a workspace's snapshots, for as long as the call that gave it lasts.
type Trees struct {
	Head  snapshot.Tree
	Store store.Store
	id    string
}

// Load returns snapshots that have been kept.
func (t Trees) Load(ctx context.Context, roots ...string) ([]snapshot.Tree, error) {
	trees, known := make([]snapshot.Tree, len(roots)), t.Head
	for i, root := range roots {
		if root == t.Head.Root() {
			known = t.Head
		}
		tree, err := snapshot.Load(ctx, t.Store, root, known)
		if err != nil {
			return nil, err
		}
		trees[i], known = tree, tree
	}
	return trees, nil
}

// Keep stores a tree that is made of stored files, in one transaction with the batch. It stays for Load.
// The less it differs from like, which is stored, the less is written.
func (t Trees) Keep(ctx context.Context, tree, like snapshot.Tree, with ...store.Op) error {
	batch, err := snapshot.NewWriter(t.Store, like).Finish(ctx, tree)
	if err != nil {
		return err
	}
	return t.Store.Commit(ctx, append(append(batch, pins(t.id, tree.Root())...), with...))
}

// Inspect calls fn with the saved snapshots.
func (w *Workspace) Inspect(ctx context.Context, fn func(Trees) error) error {
	return w.reading(ctx, func(head snapshot.Tree) error { return fn(Trees{head, w.m.Store, w.id}) })
}

// Replace saves the files, and then puts in their place the tree that next makes of stored files, in one
// transaction with the batch that with returns. Both trees stay for Load. No content passes through memory
// but that which the sandbox lacks.
func (w *Workspace) Replace(
	ctx context.Context, next func(Trees) (snapshot.Tree, error), with func(revision int, root string) store.Batch,
) error {
	if w.Route().OnDisk() {
		return w.restoreDisk(ctx, revise{with: with}, func(head snapshot.Tree) (snapshot.Tree, error) {
			return next(Trees{head, w.m.Store, w.id})
		})
	}
	w.touch()
	return w.writing(ctx, func() error {
		ctx := context.WithoutCancel(ctx)
		if err := w.save(ctx, revise{pin: true}); err != nil {
			return err
		}
		err := w.m.withBlobs(ctx, func() error {
			prior, head, err := w.refresh(ctx)
			if err != nil {
				return err
			}
			tree, err := next(Trees{head, w.m.Store, w.id})
			if err != nil {
				return err
			}
			batch, err := snapshot.NewWriter(w.m.Store, head).Finish(ctx, tree)
			if err != nil {
				return err
			}
			return w.publish(ctx, prior, tree, revise{with: with, pin: true}, batch)
		})
		if err == nil {
			_ = w.save(ctx, revise{}) // brings the sandbox up to date; the next save does if this one cannot
		}
		return err
	})
}

// Flush saves what has just changed in the sandbox, unless another tab is in the way for long.
// A failure shows in Status.
func (w *Workspace) Flush(ctx context.Context) {
	if w.running() != nil {
		saving, cancel := context.WithTimeout(ctx, exportPatience)
		defer cancel()
		_ = w.Save(saving, nil)
	}
}

// WriteKept is Write with the batch that with returns for the new snapshot, which then stays.
func (w *Workspace) WriteKept(
	ctx context.Context, files []sandbox.File, with func(revision int, root string) store.Batch,
) error {
	if w.Route().OnDisk() && len(files) > 0 {
		return w.writeToDisk(ctx, files, revise{with: with, pin: true})
	}
	w.touch()
	return w.writing(ctx, func() error { return w.save(ctx, revise{files: files, with: with, pin: true}) })
}

// WriteStream is WriteKept for the files of a stream.
func (w *Workspace) WriteStream(
	ctx context.Context, stream snapshot.Stream, with func(revision int, root string) store.Batch,
) error {
	if w.Route().OnDisk() {
		files, err := stream.All()
		if err != nil {
			return err
		}
		return w.WriteKept(ctx, files, with)
	}
	w.touch()
	return w.writing(ctx, func() error { return w.save(ctx, revise{stream: stream, with: with, pin: true}) })
}
