package kernel

import (
	"context"
	"fmt"
	"io/fs"
	"path"
	"strings"
	"syscall"

	"tabwright/sandbox"
	"tabwright/sandbox/builtin/sys"
	"tabwright/sandbox/builtin/sys/wire"
	"tabwright/sandbox/builtin/vfs"
	"tabwright/sandbox/builtin/vfs/buffer"
)

// locate finds a path of the workspace, and returns it without symbolic links.
// The node is nil if there is none.
func (k *Kernel) locate(name string, follow bool) (*vfs.Node, string, error) {
	if !fs.ValidPath(name) || strings.Contains(name, "\x00") {
		return nil, "", sandbox.ErrOutside
	}
	n, real, err := k.tree.Locate(sys.Workspace+"/"+name, follow)
	if err == syscall.ENAMETOOLONG {
		return nil, "", err
	}
	if real == sys.Workspace {
		real += "/."
	}
	real, inside := strings.CutPrefix(real, sys.Workspace+"/")
	switch {
	case !inside:
		return nil, "", sandbox.ErrOutside
	case err == syscall.ENOENT || err == syscall.ENOTDIR:
		return nil, name, nil
	}
	return n, real, err
}

func (k *Kernel) directory(name string) (*vfs.Node, string, error) {
	n, real, err := k.locate(name, true)
	switch {
	case err != nil:
		return nil, "", err
	case n == nil:
		return nil, "", syscall.ENOENT
	case !n.IsDir():
		return nil, "", syscall.ENOTDIR
	}
	return n, real, nil
}

// entry describes a node. A device counts as missing, since it cannot be saved.
func entry(path string, n *vfs.Node) sandbox.Entry {
	e := sandbox.Entry{Path: path}
	if n == nil {
		return e
	}
	switch s := n.Stat(); n.Type() {
	case wire.TypeRegular:
		e.Kind, e.Mode, e.Size = sandbox.Regular, fs.FileMode(s.Mode).Perm(), int64(s.Size)
	case wire.TypeDir:
		e.Kind, e.Mode = sandbox.Dir, fs.FileMode(s.Mode).Perm()
	case wire.TypeSymlink:
		e.Kind, e.Target = sandbox.Symlink, n.Target()
	}
	return e
}

// each calls fn for each path with the lock held, and names the path that fails.
func (k *Kernel) each(op string, paths []string, fn func(i int, name string) error) error {
	return k.locked(func() error {
		for i, name := range paths {
			if err := fn(i, name); err != nil {
				return &fs.PathError{Op: op, Path: name, Err: err}
			}
		}
		return nil
	})
}

// Stat returns one entry for each path, following symbolic links.
func (k *Kernel) Stat(_ context.Context, paths ...string) ([]sandbox.Entry, error) {
	entries := make([]sandbox.Entry, len(paths))
	err := k.each("stat", paths, func(i int, name string) error {
		n, real, err := k.locate(name, true)
		entries[i] = entry(real, n)
		return err
	})
	if err != nil {
		return nil, err
	}
	return entries, nil
}

// List returns the children of each directory.
func (k *Kernel) List(_ context.Context, dirs ...string) ([]sandbox.Entry, error) {
	var entries []sandbox.Entry
	err := k.each("list", dirs, func(_ int, name string) error {
		dir, _, err := k.directory(name)
		if err != nil {
			return err
		}
		for _, base := range dir.Names() {
			if e := entry(path.Join(name, base), dir.Child(base)); e.Kind != sandbox.Missing {
				entries = append(entries, e)
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return entries, nil
}

// Read returns one file for each path, without following a final symbolic link.
func (k *Kernel) Read(_ context.Context, paths ...string) ([]sandbox.File, error) {
	files := make([]sandbox.File, len(paths))
	err := k.each("read", paths, func(i int, name string) error {
		n, _, err := k.locate(name, false)
		if files[i].Entry = entry(name, n); files[i].Kind == sandbox.Regular {
			files[i].Data = n.Content().Bytes()
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	return files, nil
}

// Apply makes each path, in order, what its file says.
func (k *Kernel) Apply(_ context.Context, files ...sandbox.File) error {
	return k.locked(func() error {
		// Changes that are yet to be told rest on what existed before them, so nothing may slip in behind them.
		k.quiet = len(k.changes) == 0 && sandbox.AllSaved(files)
		defer func() { k.quiet = false }()
		for _, f := range files {
			if err := k.apply(f); err != nil {
				return &fs.PathError{Op: "write", Path: f.Path, Err: err}
			} else if f.Saved && !k.quiet {
				k.changes.known(f.Path)
			}
		}
		return nil
	})
}

func (k *Kernel) apply(f sandbox.File) error {
	old, real, err := k.locate(f.Path, false)
	if err != nil {
		return err
	}
	if err := k.checkApply(f, old); err != nil {
		return err
	}
	absolute, was := sys.Workspace+"/"+real, entry(real, old)
	// A file with one name is rewritten in place, as an editor would do it.
	keep := was.Kind == f.Kind && (f.Kind == sandbox.Dir || f.Kind == sandbox.Regular && old.Stat().Links == 1)
	if old != nil && !keep {
		if err := k.tree.RemoveAll(absolute); err != nil {
			return err
		}
	}
	if f.Kind == sandbox.Missing {
		return nil
	}
	if old == nil {
		if err := k.makeParents(f.Path); err != nil {
			return err
		}
	}
	if f.Mode.Perm() == 0 && was.Kind == f.Kind {
		f.Mode = was.Mode
	}
	return k.create(absolute, f, keep)
}

// checkApply refuses what it can before anything is removed.
func (k *Kernel) checkApply(f sandbox.File, old *vfs.Node) error {
	switch {
	case f.Path == "." && f.Kind != sandbox.Dir:
		return syscall.EBUSY
	case f.Kind == sandbox.Missing || f.Kind == sandbox.Dir:
		return nil
	case f.Kind == sandbox.Symlink:
		return vfs.CheckTarget(f.Target)
	case f.Kind != sandbox.Regular:
		return fmt.Errorf("%q is no kind of file", f.Kind)
	case len(f.Data) > sandbox.MaxFileSize:
		return sandbox.ErrTooLarge
	case old != nil && old.Stat().Links == 1:
		return k.tree.Room(old.Content().Len(), len(f.Data))
	}
	return k.tree.Room(0, len(f.Data))
}

func (k *Kernel) makeParents(name string) error {
	dir := path.Dir(name)
	_, _, err := k.directory(dir)
	switch err {
	case syscall.ENOTDIR:
		err = k.tree.RemoveAll(sys.Workspace + "/" + dir)
	case syscall.ENOENT:
		err = k.makeParents(dir)
	default:
		return err
	}
	if err != nil {
		return err
	}
	return k.tree.Mkdir(sys.Workspace+"/"+dir, 0o755)
}

func (k *Kernel) create(absolute string, f sandbox.File, exists bool) error {
	flags, perm := wire.Create, 0o644
	switch {
	case f.Kind == sandbox.Symlink:
		return k.tree.Symlink(f.Target, absolute)
	case f.Kind == sandbox.Dir && !exists:
		if err := k.tree.Mkdir(absolute, 0o755); err != nil {
			return err
		}
		fallthrough
	case f.Kind == sandbox.Dir:
		flags = wire.Directory
	}
	opened, err := k.tree.Open(absolute, flags, perm)
	if err != nil {
		return err
	}
	defer opened.Close()
	if f.Mode.Perm() != 0 {
		k.tree.Chmod(opened.Node, int(f.Mode.Perm()))
	}
	if f.Kind == sandbox.Regular {
		buffer.Borrow(f.Data, func(data buffer.Span) { err = k.tree.Replace(opened.Node, data) })
	}
	return err
}
