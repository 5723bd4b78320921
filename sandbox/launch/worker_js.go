package launch

import (
	"context"
	"syscall/js"

	"tabwright/browser/jsx"
	"tabwright/sandbox"
	"tabwright/sandbox/protocol"
)

// The states that the page reports.
const (
	waiting = "waiting"
	ready   = "ready"
	ended   = "ended"
)

// Providers returns the named providers that Serve runs at the other end of control.
func Providers(control js.Value, names ...string) map[string]sandbox.Provider {
	providers := map[string]sandbox.Provider{}
	for _, name := range names {
		providers[name] = provider{control, name}
	}
	return providers
}

type provider struct {
	control js.Value
	name    string
}

func (p provider) Open(ctx context.Context, spec sandbox.Spec) (sandbox.Sandbox, error) {
	status, channel := js.Global().Get("MessageChannel").New(), js.Global().Get("MessageChannel").New()
	p.control.Call("postMessage", map[string]any{"provider": p.name, "workspace": spec.Workspace},
		[]any{status.Get("port2"), channel.Get("port2")})
	conn := launched{protocol.Port(channel.Get("port1")), status.Get("port1")}
	reports := watch(conn)
	for {
		select {
		case report := <-reports:
			message := report.Get("message").String()
			switch report.Get("state").String() {
			case ready:
				box := protocol.NewClient(conn)
				if spec.Registry != nil {
					box.(sandbox.RegistryUser).UseRegistry(spec.Registry)
				}
				if spec.Outside != nil {
					box.(sandbox.OutsideUser).UseOutside(spec.Outside)
				}
				return box, nil
			case ended:
				return nil, &protocol.Error{Code: report.Get("code").String(), Message: message}
			}
			if spec.Waiting != nil {
				spec.Waiting(message)
			}
		case <-ctx.Done():
			_ = conn.Close()
			return nil, context.Cause(ctx)
		}
	}
}

// watch passes on the page's reports, and closes conn when the sandbox has ended.
func watch(conn launched) <-chan js.Value {
	reports := make(chan js.Value, 16) // a launcher reports a handful of times in all
	var stop func()
	stop = jsx.Listen(conn.status, "message", func(event js.Value) {
		report := event.Get("data")
		select {
		case reports <- report:
		default:
		}
		if report.Get("state").String() == ended {
			stop()
			_ = conn.Close()
		}
	})
	conn.status.Call("start")
	return reports
}

// launched is a connection whose closing also has the page tear the sandbox down, however hung it is.
type launched struct {
	protocol.Conn
	status js.Value
}

func (launched) Compact() {}

func (l launched) Close() error {
	l.status.Call("postMessage", nil)
	return l.Conn.Close()
}
