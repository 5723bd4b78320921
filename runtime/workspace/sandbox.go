package workspace

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"tabwright/runtime/api"
	"tabwright/runtime/snapshot"
	"tabwright/sandbox"
	"tabwright/sandbox/gateway"
)

// box is one sandbox, from the moment that it is asked for.
type box struct {
	provider string
	life     context.Context
	end      context.CancelCauseFunc
	ready    chan struct{} // closed once the sandbox holds the files
	hints    chan struct{}
	sandbox  sandbox.Sandbox
	patient  patient
	route    gateway.Route
	machine  string // the ID of a kept sandbox

	// The sandbox holds base, with the pending changes and those that it has yet to tell of.
	base    snapshot.Tree
	pending []sandbox.Entry

	// These are guarded by the workspace's mu.
	ports            []api.Port
	opening          map[int]*time.Timer // ports that are not announced yet
	idle             *time.Timer
	hinted, saving   bool
	failure, leftOut string // why all of the pending changes are not saved, or some
	warning          string // about its expiry
	failed           error  // why it did not start
}

func (b *box) unsaved() bool { return b.hinted || b.saving || b.failure != "" }

// hint asks for an autosave.
func (b *box) hint() {
	select {
	case b.hints <- struct{}{}:
	default:
	}
}

// running returns the sandbox if it is ready, and else nil.
func (w *Workspace) running() *box {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.state != api.SandboxReady {
		return nil
	}
	return w.box
}

// Sandbox returns the running sandbox, after starting it if need be.
func (w *Workspace) Sandbox(ctx context.Context) (sandbox.Sandbox, error) {
	defer w.use()()
	for {
		var b *box
		w.update(func() { b = w.start() })
		select {
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		case <-b.ready:
		case <-b.life.Done():
		}
		if b.life.Err() == nil {
			return b.sandbox, nil
		}
		var err error
		if w.locked(func() { err = b.failed }); err != nil {
			return nil, err
		}
	}
}

// Dial connects to a port of the running sandbox.
func (w *Workspace) Dial(ctx context.Context, port int) (io.ReadWriteCloser, error) {
	b := w.running()
	if b == nil {
		return nil, sandbox.ErrLost
	}
	w.touch()
	return b.sandbox.Dial(ctx, port)
}

// start returns the sandbox that is starting or running. The caller holds mu.
func (w *Workspace) start() *box {
	if w.box == nil {
		b := &box{provider: w.record.Provider, ready: make(chan struct{}), hints: make(chan struct{}, 1)}
		b.life, b.end = context.WithCancelCause(context.Background())
		w.box, w.state, w.reason = b, api.SandboxStarting, ""
		go func() {
			if err := w.boot(b); err != nil {
				w.fail(b, err)
			}
		}()
	}
	return w.box
}

func (w *Workspace) boot(b *box) error {
	if b.provider == "" {
		return errGone
	}
	route, err := w.m.gateway.Find(b.provider)
	if err != nil {
		return err
	} else if route.Kept() || route.OnDisk() {
		return w.join(b, route)
	}
	reading := make(chan readAhead, 1)
	go func() { reading <- w.readAhead(b.life) }()
	if err := w.acquire(b, route); err != nil {
		return err
	}
	ahead := <-reading
	// The files can change while they are restored, and saves do not wait for that.
	for {
		if err := w.reading(b.life, func(head snapshot.Tree) error { return b.restore(w.m, head, ahead) }); err != nil {
			return err
		}
		if w.declareReady(b) {
			go w.autosave(b)
			return nil
		}
	}
}

// join makes ready a sandbox that other tabs can be using too. It waits for a run in one of them,
// whose connection the service may end for this one.
func (w *Workspace) join(b *box, route gateway.Route) error {
	release, err := w.writer.acquire(b.life, func() {
		w.show(b, api.SandboxWaiting, "Another tab is working on these files.")
	})
	if err != nil {
		return err
	}
	defer release()
	w.show(b, api.SandboxStarting, "")
	if err := w.acquire(b, route); err != nil {
		return err
	}
	return w.writing(b.life, func() error {
		// With storage full the sandbox is still of use, and autosave tries again.
		if err := w.takeIn(b); err != nil && (b.failure == "" || b.life.Err() != nil) {
			return err
		}
		w.show(b, api.SandboxReady, "")
		close(b.ready)
		go w.autosave(b)
		w.touch()
		return nil
	})
}

// readAhead is the beginning of the tree with that root.
type readAhead struct {
	snapshot.Beginning
	root string
}

func (w *Workspace) readAhead(ctx context.Context) (ahead readAhead) {
	// The restoring itself meets any failure again, and reports it.
	_ = w.reading(ctx, func(head snapshot.Tree) error {
		beginning, err := snapshot.Begin(ctx, w.m.Store, head)
		if err == nil {
			ahead = readAhead{beginning, head.Root()}
		}
		return err
	})
	return ahead
}

func (b *box) restore(m *Manager, head snapshot.Tree, ahead readAhead) (err error) {
	if b.base.Root() == "" && ahead.root == head.Root() {
		err = ahead.Restore(b.life, m.Store, b.patient.restore)
	} else {
		err = snapshot.Restore(b.life, m.Store, b.base, head, b.patient.restore)
	}
	if err != nil {
		return err
	}
	b.base = head
	// No command has run yet, so all that has changed is what was just restored.
	_, err = b.patient.Changed(b.life)
	return err
}

// declareReady takes a turn, so that no save sees a sandbox appear halfway through.
func (w *Workspace) declareReady(b *box) bool {
	w.turn <- struct{}{}
	defer func() { <-w.turn }()
	if _, head := w.saved(); head.Root() != b.base.Root() {
		return false
	}
	w.show(b, api.SandboxReady, "")
	close(b.ready)
	return true
}

func (w *Workspace) show(b *box, state api.SandboxState, reason string) {
	w.update(func() {
		if w.box == b && w.state != api.SandboxReady {
			w.state, w.reason = state, reason
		}
	})
}

func (w *Workspace) listen(b *box) {
	for event := range b.sandbox.Events() {
		w.update(func() {
			if event.Kind == sandbox.FilesChanged {
				b.hinted = b.hinted || w.state == api.SandboxReady
				b.hint()
				return
			}
			w.notePort(b, event)
		})
	}
	cause := sandbox.ErrLost
	if faulty, can := b.sandbox.(sandbox.Faulty); can {
		cause = cmp.Or(faulty.Fault(), cause)
	}
	w.lose(b, cause)
}

// stop lets go of a sandbox, unless that has been done already. A kept machine stays as it is.
func (w *Workspace) stop(b *box, state api.SandboxState, reason string) {
	w.stopFor(b, state, reason, nil)
}

func (w *Workspace) stopFor(b *box, state api.SandboxState, reason string, cause error) {
	w.update(func() {
		if w.box == b {
			if b.failure != "" {
				w.drift++ // the files go back to what was saved
			}
			w.box, w.state, w.reason = nil, state, reason
		}
	})
	b.end(cause)
}

// fail ends a sandbox that did not start, and tells those who wait for it.
func (w *Workspace) fail(b *box, err error) {
	w.locked(func() {
		if w.box == b {
			b.failed = fmt.Errorf("the sandbox did not start: %w", err)
		}
	})
	w.stop(b, api.SandboxFailed, err.Error())
}

// Why the newest changes are not in the snapshot.
const (
	lostForGood = "the sandbox stopped first, and the files are as they were last saved"
	outOfReach  = "the sandbox is out of reach, and they are taken in when it is back"
)

// lose gives up a sandbox. The next to be asked for is the same one if that is still there, or starts from the snapshot.
func (w *Workspace) lose(b *box, err error) {
	select {
	case <-b.ready:
	default:
		w.fail(b, err)
		return
	}
	away := b.route.OnDisk() || b.lasting() && !gateway.Gone(err)
	w.locked(func() {
		if w.box == b && b.unsaved() {
			if w.lost = lostForGood; away {
				w.lost = outOfReach
			}
		}
	})
	if away {
		w.stop(b, api.SandboxFailed, err.Error())
		return
	}
	reason := "The sandbox stopped"
	if !errors.Is(err, sandbox.ErrLost) {
		reason += " (" + err.Error() + ")"
	}
	w.stop(b, api.SandboxOff, reason+". It starts again with the files as they were last saved.")
}
