package workspace

import (
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"tabwright/runtime/snapshot"
	"tabwright/runtime/store"
	"tabwright/sandbox"
	"tabwright/sandbox/gateway"
)

// The most that a sandbox which is found with files in it may hold, apart from its bulk.
const maxFound, maxFoundBytes = 200_000, 4 << 30

var errTooMuch = fmt.Errorf(
	"the folder holds more than %d files or %d GiB. Choose the folder of one project", maxFound, maxFoundBytes>>30)

// bulk names the folders, at any depth, whose changes a snapshot does not follow.
type bulk []string

var (
	// Installed packages would take minutes to fetch from another machine, and it can install them again.
	packages = bulk{"node_modules", ".venv"}
	// The user's own repository must not go back in time with a restore.
	diskBulk = bulk{"node_modules", ".venv", ".git"}
)

func (b *box) bulk() bulk {
	switch {
	case b.route.OnDisk():
		return diskBulk
	case b.route.Kept():
		return packages
	}
	return nil
}

// around returns the outermost bulky folder that the path is or lies in, if there is one.
func (k bulk) around(name string) string {
	end := 0
	for part := range strings.SplitSeq(name, "/") {
		if end += len(part) + 1; slices.Contains(k, part) {
			return name[:end-1]
		}
	}
	return ""
}

func (k bulk) holds(e sandbox.Entry) bool { return k != nil && k.around(e.Path) != "" }

// survey returns the changes that turn a tree into what a sandbox holds, where nobody has been
// told of them. Bulk stays in the tree as it is, unless that is to mirror the user's disk.
func survey(ctx context.Context, b *box, known snapshot.Source, skipped bulk) (changes []sandbox.Entry, err error) {
	dirs, count, size := []string{"."}, 0, int64(0)
	err = gateway.Walk(ctx, b.patient, ".", func(found []sandbox.Entry) ([]sandbox.Entry, error) {
		listed, err := known.List(ctx, dirs...)
		if err != nil {
			return nil, err
		}
		before := make(map[string]sandbox.Entry, len(listed))
		for _, e := range listed {
			before[e.Path] = e
		}
		dirs, found = nil, slices.DeleteFunc(found, skipped.holds)
		for _, e := range found {
			was := before[e.Path]
			if delete(before, e.Path); e.Kind == sandbox.Dir && was.Kind == sandbox.Dir {
				dirs = append(dirs, e.Path)
			}
			// A rewrite can keep a file's size, so each is read. Git names its objects by their content.
			if was != e || e.Kind == sandbox.Regular && !strings.Contains("/"+e.Path, "/.git/objects/") {
				changes = append(changes, e)
			}
			if count++; e.Size <= sandbox.MaxFileSize {
				size += e.Size
			}
		}
		for _, e := range listed {
			if _, gone := before[e.Path]; gone && (b.route.OnDisk() || !skipped.holds(e)) {
				changes = append(changes, sandbox.Entry{Path: e.Path})
			}
		}
		if count > maxFound || size > maxFoundBytes {
			return nil, errTooMuch
		}
		return found, nil
	})
	return changes, err
}

// takeIn joins the snapshot and a sandbox whose files outlive the tab. The caller is within writing.
func (w *Workspace) takeIn(b *box) error {
	rebuilt := false
	err := w.m.withBlobs(b.life, func() error {
		saved, head, err := w.refresh(b.life)
		if err != nil {
			return err
		}
		// From here on the sandbox tells of changes itself.
		if _, err := b.patient.Changed(b.life); err != nil {
			return err
		}
		b.base = head
		if b.route.Kept() {
			if rebuilt, err = w.rejoin(b, saved); err != nil || rebuilt {
				return err
			}
		}
		b.pending, err = survey(b.life, b, b.base.In(w.m.Store), b.bulk())
		return err
	})
	if err != nil {
		return err
	}
	var unsaved bool
	w.locked(func() { unsaved, w.lost = w.lost != "", "" })
	err = w.saveFrom(b.life, b, revise{rejoined: true})
	if rebuilt && unsaved {
		w.locked(func() { w.lost = lostForGood })
	}
	return err
}

// rejoin finds the tree that a kept machine was last known to hold, or else gives the machine b.base.
func (w *Workspace) rejoin(b *box, saved record) (rebuilt bool, err error) {
	top, err := b.patient.List(b.life, ".")
	if err != nil {
		return false, err
	}
	// A fixed machine comes back from a restart with the same ID and no files.
	if saved.Machine == b.machine && len(top) > 0 {
		held, err := snapshot.Load(b.life, w.m.Store, saved.Held, b.base)
		if err == nil {
			b.base = held
		} else if !errors.Is(err, snapshot.ErrDamaged) {
			return false, err
		}
		return false, nil
	}
	// Half a restore must not pass for changes that were made there.
	if saved.Machine != "" {
		forgotten := saved
		forgotten.Machine, forgotten.Held = "", ""
		if err := w.replace(b.life, forgotten, b.base, nil); err != nil {
			return false, err
		}
	}
	head := b.base
	if b.base = (snapshot.Tree{}); len(top) > 0 {
		if err := gateway.Empty(b.life, b.patient); err != nil {
			return false, err
		}
	}
	return true, b.restore(w.m, head, readAhead{})
}

// conflicts returns, in a folder of their own, the files that were saved while a machine was
// out of reach and that its own changes have displaced in next.
func (w *Workspace) conflicts(ctx context.Context, base, head, next snapshot.Tree) ([]sandbox.File, error) {
	displaced := map[string]bool{}
	for _, name := range snapshot.Changed(head, next) {
		displaced[name] = true
	}
	var copies []sandbox.File
	for _, name := range snapshot.Changed(base, head) {
		if !displaced[name] {
			continue
		}
		file, err := gateway.Read(ctx, head.In(w.m.Store), name)
		if errors.Is(err, store.ErrFailed) {
			return nil, err
		} else if err == nil { // a removal leaves nothing to copy
			file.Path = path.Join("conflicts-"+head.Root()[:6], name)
			copies = append(copies, file)
		}
	}
	return copies, nil
}
