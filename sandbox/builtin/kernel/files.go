package kernel

import (
	"syscall"

	"tabwright/sandbox/builtin/sys/wire"
	"tabwright/sandbox/builtin/vfs"
	"tabwright/sandbox/builtin/vfs/buffer"
)

const umask = 0o022

func (k *Kernel) stat(c *call) error  { return k.describe(c, true) }
func (k *Kernel) lstat(c *call) error { return k.describe(c, false) }

func (k *Kernel) describe(c *call, follow bool) error {
	n, err := k.tree.Lookup(c.strs[0], follow)
	if err == nil {
		c.answerNums(n.Stat().Append(nil)...)
	}
	return err
}

func (k *Kernel) readdir(c *call) error {
	dir, err := k.tree.Lookup(c.strs[0], true)
	if err != nil {
		return err
	}
	if !dir.IsDir() {
		return syscall.ENOTDIR
	}
	reply := wire.Message{Strs: dir.Names()}
	reply.Nums = make([]int64, 0, wire.StatLen*len(reply.Strs))
	for _, name := range reply.Strs {
		reply.Nums = dir.Child(name).Stat().Append(reply.Nums)
	}
	c.answer(reply, buffer.Span{})
	return nil
}

// readFile fails with ESPIPE on a device, or on a file larger than the number that it may be given. The caller must
// read those piece by piece.
func (k *Kernel) readFile(c *call) error {
	n, err := k.tree.Lookup(c.strs[0], true)
	switch {
	case err != nil:
		return err
	case n.IsDir():
		return syscall.EISDIR
	case n.Type() != wire.TypeRegular, len(c.nums) > 0 && n.Content().Len() > c.int(0):
		return syscall.ESPIPE
	}
	c.answerData(n.Content())
	return nil
}

func (k *Kernel) writeFile(c *call) error {
	path, flags := c.strs[0], c.int(0)
	if flags&wire.Truncate != 0 {
		// Refuse before the old content is gone.
		if n, err := k.tree.Lookup(path, true); err == nil && n.Type() == wire.TypeRegular {
			if err := k.tree.Room(n.Content().Len(), c.data.Len()); err != nil {
				return err
			}
		}
	}
	d, err := k.openPath(c.process, path, flags, c.int(1))
	if err != nil {
		return err
	}
	defer d.drop()
	return d.write(c, vfs.Current)
}

func (k *Kernel) readlink(c *call) error {
	target, err := k.tree.Readlink(c.strs[0])
	if err == nil {
		c.answerText(target)
	}
	return err
}

func (k *Kernel) realpath(c *call) error {
	_, path, err := k.tree.Locate(c.strs[0], true)
	if err == nil {
		c.answerText(path)
	}
	return err
}

func (k *Kernel) chmod(c *call) error {
	n, err := k.tree.Lookup(c.strs[0], true)
	if err == nil {
		k.tree.Chmod(n, c.int(0))
	}
	return c.finish(err)
}

func (k *Kernel) utimes(c *call) error {
	n, err := k.tree.Lookup(c.strs[0], true)
	if err == nil {
		k.tree.Chtimes(n, c.nums[0])
	}
	return c.finish(err)
}

func (k *Kernel) open(c *call) error {
	if err := k.roomFor(c.process, 1); err != nil {
		return err
	}
	d, err := k.openPath(c.process, c.strs[0], c.int(0), c.int(1))
	if err == nil {
		c.answerNums(c.process.install(d))
	}
	return err
}

func (k *Kernel) openPath(p *process, path string, flags, perm int) (*description, error) {
	f, err := k.tree.Open(path, flags, perm&^umask)
	if err != nil {
		return nil, err
	}
	if f.Type() != wire.TypeDevice {
		return describe(file{f}), nil
	}
	defer f.Close()
	return openDevice(p, f.Node)
}

// A file is a regular file or a directory that is open.
type file struct{ *vfs.File }

func (f file) stat() wire.Stat           { return f.Stat() }
func (f file) release()                  { f.Close() }
func (f file) readiness() (bool, *queue) { return true, nil }

func (f file) read(c *call, n, position int) error {
	data, err := f.Read(n, position)
	if err == nil {
		c.answerData(data)
	}
	return err
}

func (f file) write(c *call, position int) error { return c.finish(f.Write(c.data, position)) }

// renameAll can always undo its moves, since none of them replaces anything.
func (k *Kernel) renameAll(c *call) error {
	for at := 0; at+1 < len(c.strs); at += 2 {
		var err error = syscall.EEXIST
		if taken, _ := k.tree.Lookup(c.strs[at+1], false); taken == nil {
			err = k.tree.Rename(c.strs[at], c.strs[at+1])
		}
		if err != nil {
			for at -= 2; at >= 0; at -= 2 {
				_ = k.tree.Rename(c.strs[at+1], c.strs[at])
			}
			return err
		}
	}
	return c.finish(nil)
}
