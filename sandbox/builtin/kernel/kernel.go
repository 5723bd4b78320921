// Package kernel is the core of the built-in sandbox: one file tree, the
// process table, pipes and ports. It runs no program itself; a Machine does.
//
// A handler never blocks, since in the browser all of them share one thread. A
// call that has to wait is parked, and answered by whichever handler unblocks it.
package kernel

import (
	"fmt"
	"sync"
	"syscall"
	"time"

	"github.com/hack-pad/hackpadfs"

	"tabwright/sandbox"
	"tabwright/sandbox/builtin/sys"
	"tabwright/sandbox/builtin/sys/wire"
	"tabwright/sandbox/builtin/vfs"
)

// A Machine runs programs. The kernel calls it with its lock held, so a method
// must neither block nor call the kernel.
type Machine interface {
	// Start begins a process, which then makes its calls through Kernel.Syscall.
	Start(start wire.Start)
	// Signal delivers a signal that the process has asked for.
	Signal(pid, signal int)
	// Stop says that the process is gone, and whether it ended itself.
	Stop(pid int, voluntary bool)
	// Wake says that a goroutine or a timer of the kernel has work to do. In
	// the browser those do not run by themselves after a system call.
	Wake()
}

// Limits bound a sandbox.
type Limits struct {
	vfs.Limits
	Processes   int // at once, past which a spawn fails with EAGAIN
	Descriptors int // in one process, past which a new one fails with EMFILE
}

// DefaultLimits are those that the documentation states.
var DefaultLimits = Limits{
	Limits:      vfs.Limits{FileSize: sandbox.MaxFileSize, TotalSize: 2 << 30, Entries: 1_000_000},
	Processes:   64,
	Descriptors: 4096,
}

// Kernel is one running sandbox. It is safe for concurrent use.
type Kernel struct {
	machine Machine
	limits  Limits
	events  chan sandbox.Event
	done    chan struct{}

	mu        sync.Mutex
	closed    bool
	tree      *vfs.Tree
	programs  map[string]bool
	processes map[int]*process
	lastPID   int
	listeners map[int]*listener
	lastPort  int
	watchers  map[string][]*watcher
	changes   changes
	quiet     bool // while files are applied that are no change to tell of
	outbox    outbox

	registry     sandbox.Registry
	outsideHosts sandbox.Outside
}

var _ sandbox.Sandbox = (*Kernel)(nil)

// New starts a kernel whose machine can run the named programs.
func New(machine Machine, programs []string, limits Limits) (*Kernel, error) {
	k := &Kernel{
		machine: machine, limits: limits, events: make(chan sandbox.Event), done: make(chan struct{}),
		tree: vfs.New(limits.Limits), programs: map[string]bool{}, processes: map[int]*process{}, lastPID: initPID,
		listeners: map[int]*listener{}, watchers: map[string][]*watcher{}, changes: changes{},
		outbox: outbox{filled: make(chan struct{}, 1)},
	}
	if err := k.populate(programs); err != nil {
		return nil, fmt.Errorf("laying out the sandbox's files: %w", err)
	}
	k.tree.OnChange = func(kind vfs.ChangeKind, path string) {
		if !k.quiet && k.changes.record(kind, path) {
			k.hintChanges()
		}
		k.notifyWatchers(kind, path)
	}
	go k.deliverEvents()
	return k, nil
}

func (k *Kernel) populate(programs []string) error {
	files := vfs.NewFS(k.tree)
	for _, dir := range []string{sys.Workspace, sys.Home, sys.Temp, sys.Bin, "/usr/local/bin", "/dev"} {
		if err := hackpadfs.MkdirAll(files, dir[1:], 0o755); err != nil {
			return err
		}
	}
	for _, name := range programs {
		k.programs[name] = true
		if err := hackpadfs.WriteFullFile(files, sys.Bin[1:]+"/"+name,
			[]byte(programMagic+name+"\n"), 0o755); err != nil {
			return err
		}
	}
	for _, name := range deviceNames {
		if err := k.tree.Mknod("/dev/"+name, name); err != nil {
			return err
		}
	}
	workspace, err := k.tree.Lookup(sys.Workspace, false)
	if err != nil {
		return err
	}
	workspace.Pin()
	return k.tree.Symlink(sys.Bin[1:], "/bin")
}

// Close ends every process and discards the files.
func (k *Kernel) Close() error {
	k.mu.Lock()
	defer k.mu.Unlock()
	if k.closed {
		return nil
	}
	k.closed = true
	close(k.done)
	for _, p := range k.processes {
		k.terminate(p, sigKill)
	}
	return nil
}

// locked runs fn with the lock held, unless the kernel is closed.
func (k *Kernel) locked(fn func() error) error {
	k.mu.Lock()
	defer k.mu.Unlock()
	if k.closed {
		return sandbox.ErrLost
	}
	return fn()
}

// after runs fn with the lock held once the delay has passed.
func (k *Kernel) after(delay time.Duration, fn func()) *time.Timer {
	k.machine.Wake()
	return time.AfterFunc(delay, func() {
		k.mu.Lock()
		defer k.mu.Unlock()
		if !k.closed {
			fn()
		}
	})
}

// errno narrows an error of the tree, all of which are errnos.
func errno(err error) syscall.Errno {
	if err == nil {
		return 0
	}
	if number, ok := err.(syscall.Errno); ok {
		return number
	}
	return syscall.EIO
}
