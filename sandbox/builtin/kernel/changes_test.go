package kernel_test

import (
	"fmt"
	"math/rand/v2"
	"syscall"
	"testing"

	"tabwright/sandbox"
	"tabwright/sandbox/builtin/sys/wire"
)

// dump lists all that a snapshot would hold.
func (r *rig) dump(dir string) (files []sandbox.File) {
	entries, err := r.List(r.t.Context(), dir)
	r.must(err)
	for _, e := range entries {
		if sandbox.InBuildCache(e.Path) {
			continue
		}
		read, err := r.Read(r.t.Context(), e.Path)
		r.must(err)
		if files = append(files, read...); e.Kind == sandbox.Dir {
			files = append(files, r.dump(e.Path)...)
		}
	}
	return files
}

func (r *rig) changed() []sandbox.Entry {
	entries, err := r.Changed(r.t.Context())
	r.must(err)
	return entries
}

func TestChangesRebuildTheTree(t *testing.T) {
	for seed := range uint64(200) {
		random := rand.New(rand.NewPCG(seed, 5))
		names := []string{"a", "a", "b", "b", "a b", "node_modules", ".cache"}
		path := func() string {
			path := []string{"/workspace", "/workspace", "/workspace", "/tmp"}[random.IntN(4)]
			for more := true; more; more = random.IntN(2) == 0 {
				path += "/" + names[random.IntN(len(names))]
			}
			return path
		}
		r, mirror := newRig(t), newRig(t)
		p, _ := r.shell()
		for step := range 400 {
			switch random.IntN(14) {
			case 0, 1, 2:
				p.call("mkdir", 0o755, path())
			case 3, 4:
				p.call("writeFile", wire.WriteOnly|wire.Create|wire.Append, 0o644, path(), fmt.Append(nil, step))
			case 5, 6:
				p.call("rename", path(), path())
			case 7, 8:
				p.call("remove", path())
			case 9:
				p.call([]string{"link", "symlink"}[random.IntN(2)], path(), path())
			case 10:
				p.call("chmod", 0o700+random.IntN(8), path())
			case 11:
				// As when a sandbox catches up with a snapshot, whether or not it has changes to tell of.
				name := names[random.IntN(len(names))]
				entry := sandbox.Entry{Path: name, Kind: sandbox.Regular, Mode: 0o644}
				saved := sandbox.File{Entry: entry, Data: fmt.Append(nil, step), Saved: true}
				if found, err := r.Read(t.Context(), name); err == nil && found[0].Kind != sandbox.Symlink {
					r.must(r.Apply(t.Context(), saved))
					r.must(mirror.Apply(t.Context(), saved))
				}
			default:
				for _, e := range r.changed() {
					file := []sandbox.File{{Entry: e}}
					if e.Kind == sandbox.Regular {
						var err error
						file, err = r.Read(t.Context(), e.Path)
						r.must(err)
					}
					r.must(mirror.Apply(t.Context(), file...))
				}
				r.equal(mirror.dump("."), r.dump("."))
			}
		}
	}
}

func TestOnlyWhatChangedIsTold(t *testing.T) {
	r := newRig(t)
	p, _ := r.shell()
	for i := range 100 {
		r.write(fmt.Sprint("src/", i), "old")
	}
	r.equal(len(r.changed()), 101)
	r.equal(<-r.Events(), sandbox.Event{Kind: sandbox.FilesChanged})

	r.write("src/7", "newer")
	r.write("src/__pycache__/cached", "")
	r.write("src/temporary", "")
	p.call("unlink", "/workspace/src/temporary").ok()
	p.call("utimes", 1, "/workspace/src/8").ok()
	p.call("mkdir", 0o755, "/tmp/elsewhere").ok()
	r.equal(r.changed(), []sandbox.Entry{{Path: "src/7", Kind: sandbox.Regular, Size: 5, Mode: 0o755}})
	r.equal(len(r.changed()), 0)

	saved := sandbox.File{Entry: sandbox.Entry{Path: "saved", Kind: sandbox.Regular}, Saved: true}
	r.must(r.Apply(t.Context(), saved))
	r.equal(len(r.changed()), 0)
	r.must(r.Apply(t.Context(), saved))
	p.call("unlink", "/workspace/saved").ok()
	r.equal(r.changed(), []sandbox.Entry{{Path: "saved"}})
}

func TestRenameAllIsAllOrNothing(t *testing.T) {
	r := newRig(t)
	r.write("a", "first")
	r.write("b", "second")
	p, _ := r.shell()
	const a, b, spare = "/workspace/a", "/workspace/b", "/tmp/spare"
	p.call("renameAll", a, spare, b, a, spare, a).fails(syscall.EEXIST)
	p.call("renameAll", a, spare, b, a, spare, "/absent/b").fails(syscall.ENOENT)
	p.call("readFile", a).gives("first")
	p.call("renameAll", a, spare, b, a, spare, b).ok()
	p.call("readFile", a).gives("second")
	p.call("readFile", b).gives("first")
}
