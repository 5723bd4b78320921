package workspace

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"tabwright/runtime/snapshot"
	"tabwright/runtime/store"
	"tabwright/sandbox"
)

// An autosave lets a burst of changes gather first. One that fails is tried again, ever later.
const (
	gatherFor  = 100 * time.Millisecond
	firstRetry = 2 * time.Second
	lastRetry  = time.Minute
)

// revise is what a save stores beside the sandbox's changes.
type revise struct {
	files         []sandbox.File
	stream        snapshot.Stream // in place of files
	provider      string
	with          func(revision int, root string) store.Batch
	pin           bool
	machine, held string // for the record
	// rejoined is set where the sandbox has changed out of sight, so that neither side knew of the other.
	rejoined bool
}

// Save commits a snapshot of the files in one transaction with the batch that
// with returns, if with is set; that snapshot then stays for ReadAt. It never
// waits for a sandbox to start, and falls back on the last snapshot if the sandbox was lost.
func (w *Workspace) Save(ctx context.Context, with func(revision int, root string) store.Batch) error {
	return w.writing(ctx, func() error { return w.save(ctx, revise{with: with, pin: with != nil}) })
}

// Write applies files as Sandbox.Apply does, in one transaction with the batch.
// The sandbox sees them once they are saved, so a failure changes nothing.
func (w *Workspace) Write(ctx context.Context, files []sandbox.File, with store.Batch) error {
	r := revise{files: files, with: func(int, string) store.Batch { return with }}
	if w.Route().OnDisk() && len(files) > 0 {
		return w.writeToDisk(ctx, files, revise{with: r.with})
	}
	w.touch()
	return w.writing(ctx, func() error { return w.save(ctx, r) })
}

// save makes room if it has to. The caller is within writing.
func (w *Workspace) save(ctx context.Context, r revise) error { return w.saveFrom(ctx, w.running(), r) }

func (w *Workspace) saveFrom(ctx context.Context, box *box, r revise) (err error) {
	// Changes that a sandbox has told of once must not be dropped halfway.
	ctx = context.WithoutCancel(ctx)
	fresh := w.gather(ctx, box)
	for range 2 {
		err = w.m.withBlobs(ctx, func() error { return w.commit(ctx, box, r) })
		// The second collection clears away what the failed attempt wrote, which leaves the journal room.
		if !errors.Is(err, store.ErrFull) || w.m.collect(ctx) != nil {
			break
		}
	}
	if box != nil {
		w.update(func() {
			box.saving, box.failure = false, ""
			if err != nil && len(box.pending) > 0 && errors.Is(err, store.ErrFailed) {
				box.failure = err.Error()
				box.pending = snapshot.Condense(box.pending)
				w.drift += min(fresh, 1)
			}
		})
		if err != nil && fresh > 0 {
			box.hint()
		}
	}
	return err
}

// gather asks a sandbox what has changed, and returns how much.
func (w *Workspace) gather(ctx context.Context, box *box) int {
	if box == nil {
		return 0
	}
	w.locked(func() { box.hinted, box.saving = false, box.hinted })
	changes, err := box.patient.Changed(ctx)
	if err != nil {
		w.lose(box, err)
	}
	changes = slices.DeleteFunc(changes, box.bulk().holds)
	box.pending = append(box.pending, changes...)
	return len(changes)
}

// commit stores the sandbox's changes and r on top of the newest snapshot,
// and then gives the sandbox what it lacks of the result.
func (w *Workspace) commit(ctx context.Context, box *box, r revise) error {
	prior, head, err := w.refresh(ctx)
	if err != nil {
		return err
	}
	if box != nil && box.life.Err() != nil {
		box = nil
	}
	writer, next := snapshot.NewWriter(w.m.Store, head), head
	var mine snapshot.Captured
	if box != nil {
		if mine, err = writer.Capture(ctx, box.base, box.patient, box.pending); err == nil {
			if next, err = w.merge(ctx, writer, box, head, mine.Tree, r.rejoined); err != nil {
				return err
			}
		} else if errors.Is(err, store.ErrFailed) {
			return err
		} else {
			w.lose(box, err)
			box = nil
		}
	}
	if r.stream != nil {
		next, err = writer.ApplyStream(ctx, next, r.stream)
	} else {
		next, err = writer.Apply(ctx, next, r.files)
	}
	if err != nil {
		return err
	}
	batch, err := writer.Finish(ctx, next)
	if err != nil {
		return err
	}
	if box != nil && box.machine != "" {
		// Until it has caught up, the last stored tree that it came from stands for what it holds.
		if r.machine, r.held = box.machine, next.Root(); mine.Tree.Root() != next.Root() {
			r.held = box.base.Root()
		}
	}
	if err := w.publish(ctx, prior, next, r, batch); err != nil || box == nil {
		return err
	}
	box.base, box.pending = next, mine.Again
	w.locked(func() {
		if box.leftOut = ""; mine.LeftOut != nil {
			box.leftOut = fmt.Sprintf("%q is left out: %v", mine.LeftOut.Path, mine.LeftOut.Err)
		}
	})
	if mine.Tree.Root() != next.Root() && !box.route.OnDisk() {
		w.catchUp(ctx, box, mine.Tree)
	}
	return nil
}

// merge joins what a sandbox holds and what has been saved since its base.
func (w *Workspace) merge(
	ctx context.Context, writer *snapshot.Writer, box *box, head, mine snapshot.Tree, rejoined bool,
) (snapshot.Tree, error) {
	if box.route.OnDisk() {
		return mine, nil
	}
	next := head.Merge(box.base, mine)
	if !rejoined {
		return next, nil
	}
	copies, err := w.conflicts(ctx, box.base, head, next)
	if err != nil {
		return next, err
	}
	return writer.Apply(ctx, next, copies)
}

// catchUp takes a sandbox from the tree that it holds to its new base.
func (w *Workspace) catchUp(ctx context.Context, box *box, from snapshot.Tree) {
	if err := snapshot.Restore(ctx, w.m.Store, from, box.base, box.patient.restore); err != nil {
		w.lose(box, err) // the files are saved, and the next sandbox starts with them
		return
	}
	if saved, head := w.saved(); box.machine != "" && saved.Machine == box.machine {
		saved.Held = box.base.Root()
		_ = w.replace(ctx, saved, head, nil) // the next save records it too
	}
	// Otherwise a command that undid this would leave the sandbox with no change to tell of.
	w.gather(ctx, box)
	box.hint()
}

// publish commits the batch with the record of the next tree, and tells the other tabs.
func (w *Workspace) publish(ctx context.Context, prior record, next snapshot.Tree, r revise, batch store.Batch) error {
	now := prior
	if r.provider != "" && r.provider != prior.Provider {
		now.Provider, now.Machine, now.Held = r.provider, "", ""
	} else if r.machine != "" {
		now.Machine, now.Held = r.machine, r.held
	}
	if now.Root = next.Root(); now.Root != prior.Root {
		now.Revision++
		w.m.collectLater()
	}
	if r.pin && now.Root != "" {
		batch = append(batch, pin(w.id, now.Root))
	}
	if r.with != nil {
		batch = append(batch, r.with(now.Revision, now.Root)...)
	}
	if now != prior {
		return w.replace(ctx, now, next, batch)
	} else if len(batch) == 0 {
		return nil
	}
	return w.m.Store.Commit(ctx, batch)
}

// replace commits the batch with a new record, whose tree is next.
func (w *Workspace) replace(ctx context.Context, now record, next snapshot.Tree, batch store.Batch) error {
	if err := w.m.Store.Commit(ctx, append(batch, now.put(w.id))); err != nil {
		return err
	}
	w.refreshing.Lock()
	defer w.refreshing.Unlock()
	w.adopt(now, next)
	w.m.Bus.Publish(store.Notice{Topic: topic, ID: w.id})
	return nil
}

// autosave saves what changes in a sandbox for as long as it runs.
func (w *Workspace) autosave(box *box) {
	var retry <-chan time.Time
	for delay := firstRetry; ; {
		select {
		case <-box.life.Done():
			return
		case <-retry:
		case <-box.hints:
			if time.Sleep(gatherFor); retry != nil {
				time.Sleep(firstRetry) // a save that fails is costly
			}
		}
		if retry = nil; w.Save(box.life, nil) == nil {
			if delay != firstRetry {
				w.m.closeIdle()
			}
			delay = firstRetry
		} else {
			retry, delay = time.After(delay), min(2*delay, lastRetry)
		}
	}
}

func (w *Workspace) unsaved() bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.box != nil && w.box.unsaved()
}
