package protocol

import (
	"io"
	"sync"
	"syscall/js"

	"tabwright/browser/jsx"
)

var uint8Array = js.Global().Get("Uint8Array")

const gatherSize = 128 << 10

// portConn sends each message as a Uint8Array, and null when it closes: not
// every browser tells a port that its peer has gone.
type portConn struct {
	port    js.Value
	arrived chan struct{}
	close   func()

	queue  []js.Value
	closed bool
}

// Port returns a Conn over a MessagePort.
func Port(port js.Value) Conn {
	c := &portConn{port: port, arrived: make(chan struct{}, 1)}
	stop := jsx.Listen(port, "message", func(event js.Value) {
		c.queue = append(c.queue, event.Get("data"))
		c.wake()
	})
	c.close = sync.OnceFunc(func() {
		stop()
		port.Call("postMessage", nil)
		port.Call("close")
		c.closed = true
		c.wake()
	})
	port.Call("start")
	return c
}

func (*portConn) Compact() {}

func (c *portConn) wake() {
	select {
	case c.arrived <- struct{}{}:
	default:
	}
}

func (c *portConn) Send(parts ...[]byte) error {
	if c.closed {
		return io.ErrClosedPipe
	}
	size := 0
	for _, part := range parts {
		size += len(part)
	}
	return jsx.Try(func() {
		// Each copy crosses into JavaScript, so small parts are gathered first.
		frame, at, gathered := uint8Array.New(size), 0, make([]byte, 0, min(size, gatherSize))
		put := func(part []byte) {
			if len(part) > 0 {
				at += js.CopyBytesToJS(frame.Call("subarray", at), part)
			}
		}
		for _, part := range parts {
			if len(gathered)+len(part) > cap(gathered) {
				put(gathered)
				gathered = gathered[:0]
			}
			if len(part) > cap(gathered) {
				put(part)
			} else {
				gathered = append(gathered, part...)
			}
		}
		put(gathered)
		c.port.Call("postMessage", frame, []any{frame.Get("buffer")})
	})
}

func (c *portConn) Receive() ([]byte, error) {
	for len(c.queue) == 0 && !c.closed {
		<-c.arrived
	}
	if c.closed || !c.queue[0].InstanceOf(uint8Array) {
		return nil, io.EOF
	}
	frame := c.queue[0]
	c.queue[0], c.queue = js.Undefined(), c.queue[1:]
	return jsx.Take(frame), nil
}

func (c *portConn) Close() error {
	c.close()
	return nil
}
