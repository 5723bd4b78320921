package builtin

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"syscall/js"
	"time"

	"tabwright/browser/assets"
	"tabwright/browser/jsx"
)

const (
	// startSeconds is how long a frame has to start its kernel.
	startSeconds = 30
	// silentSeconds is how long a kernel may leave the watchdog unanswered.
	silentSeconds = 20
)

// A frame is a hidden frames/sandbox.html with the kernel that runs in it.
type frame struct {
	element js.Value
	control js.Value // the port to the kernel's Worker
	alive   chan struct{}
	failed  chan error
	remove  func()
}

// openFrame starts a kernel that serves the sandbox protocol on port.
func openFrame(workspace string, code code, port js.Value) *frame {
	document, channel := js.Global().Get("document"), js.Global().Get("MessageChannel").New()
	f := &frame{
		element: document.Call("createElement", "iframe"), control: channel.Get("port1"),
		alive: make(chan struct{}, 1), failed: make(chan error, 1),
	}
	// A sandbox attribute would keep the service worker from serving the frame. Its header makes it opaque.
	for name, value := range map[string]string{
		"src": assets.URL("frames/sandbox.html"), "allow": "cross-origin-isolated *",
		"hidden": "", "data-sandbox": workspace,
	} {
		f.element.Call("setAttribute", name, value)
	}
	greeted := false
	stopLoads := jsx.Listen(f.element, "load", func(js.Value) {
		if greeted {
			f.fail(errors.New("its frame was reloaded"))
			return
		}
		greeted = true
		// No origin names an opaque frame, and the message holds no secret.
		f.element.Get("contentWindow").Call("postMessage", code.goScript, "*", []any{channel.Get("port2")})
	})
	stopMessages := jsx.Listen(f.control, "message", func(event js.Value) {
		f.hear(event.Get("data"), event.Get("ports"))
	})
	f.remove = sync.OnceFunc(func() {
		stopLoads()
		stopMessages()
		f.control.Call("close")
		f.element.Call("remove")
	})
	f.control.Call("start")
	launch := map[string]any{"wasm": code.wasm, "go": code.goScript, "node": code.nodeScript, "port": port}
	f.control.Call("postMessage", launch, []any{port})
	// The app redraws the body, and moving a frame reloads it.
	document.Get("documentElement").Call("append", f.element)
	return f
}

func (f *frame) hear(message, ports js.Value) {
	if message.Type() == js.TypeObject && message.Get("load").Type() == js.TypeString && ports.Length() == 1 {
		go supply(message.Get("load").String(), ports.Index(0))
		return
	}
	if message.Type() == js.TypeObject && message.Get("failed").Type() == js.TypeString {
		f.fail(errors.New(message.Get("failed").String()))
		return
	}
	select {
	case f.alive <- struct{}{}:
	default:
	}
}

func (f *frame) fail(err error) {
	select {
	case f.failed <- err:
	default:
	}
}

// await waits for a sign of life. It counts its own pauses instead of reading
// the clock, so that a computer which has slept loses no sandbox.
func (f *frame) await(ctx context.Context, seconds int) error {
	for range seconds {
		select {
		case <-f.alive:
			return nil
		case err := <-f.failed:
			return err
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-time.After(time.Second):
		}
	}
	return fmt.Errorf("its kernel gave no answer for %d seconds", seconds)
}

// watch returns once the kernel has crashed or hung, or the context has ended.
func (f *frame) watch(ctx context.Context) error {
	for {
		select {
		case err := <-f.failed:
			return err
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-time.After(2 * time.Second):
		}
		f.control.Call("postMessage", nil)
		if err := f.await(ctx, silentSeconds); err != nil {
			return err
		}
	}
}
