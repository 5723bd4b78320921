// Command sandboxhost stands in for the app in browser tests of the built-in
// sandbox. It launches one as the app does, and lets ../sandbox.ts drive it.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"syscall/js"

	"tabwright/browser/fetch"
	"tabwright/browser/idb"
	"tabwright/browser/workerhttp"
	"tabwright/runtime/outside"
	"tabwright/runtime/registry"
	"tabwright/runtime/store"
	"tabwright/sandbox"
	"tabwright/sandbox/builtin"
	"tabwright/sandbox/launch"
)

func main() {
	if !workerhttp.InWorker() {
		launch.Serve(workerhttp.ControlPort(), map[string]launch.Launcher{"builtin": builtin.Launch})
		select {}
	}
	kept, err := idb.Open(context.Background())
	if err != nil {
		panic(err)
	}
	h := &host{kept: kept, provider: launch.Providers(workerhttp.ControlPort(), "builtin")["builtin"]}
	mux := http.NewServeMux()
	handle(mux, "/open", h.open)
	handle(mux, "/write", h.write)
	handle(mux, "/read", h.read)
	handle(mux, "/start", h.start)
	handle(mux, "/result", h.result)
	handle(mux, "/printed", h.printed)
	handle(mux, "/input", h.input)
	handle(mux, "/kill", h.kill)
	handle(mux, "/time", h.time)
	workerhttp.Serve(mux)
}

func handle[Request, Reply any](mux *http.ServeMux, path string, fn func(context.Context, Request) (Reply, error)) {
	mux.HandleFunc(path, func(w http.ResponseWriter, r *http.Request) {
		var request Request
		var reply Reply
		err := json.NewDecoder(r.Body).Decode(&request)
		if err == nil {
			reply, err = fn(r.Context(), request)
		}
		if err == nil {
			err = json.NewEncoder(w).Encode(reply)
		}
		if err != nil {
			http.Error(w, err.Error(), http.StatusInternalServerError)
		}
	})
}

// now is in milliseconds, and finer than Go's clock in a browser.
func now() float64 { return js.Global().Get("performance").Call("now").Float() }

type host struct {
	kept     store.Store
	provider sandbox.Provider
	sandbox  sandbox.Sandbox
	commands []*command
}

func (h *host) open(ctx context.Context, r struct{ Registry string }) (ms float64, err error) {
	if h.sandbox != nil {
		_ = h.sandbox.Close()
	}
	began := now()
	packages := registry.Cached(h.kept, fetch.Do, func() string { return r.Registry })
	spec := sandbox.Spec{Workspace: "test", Registry: packages}
	// The app's own tests cover the question to the user.
	spec.Outside = outside.New(fetch.Do, func(context.Context, string) (bool, error) { return true, nil })
	if h.sandbox, err = h.provider.Open(ctx, spec); err != nil {
		return 0, err
	}
	go func(events <-chan sandbox.Event) {
		for range events {
			continue
		}
	}(h.sandbox.Events())
	return now() - began, nil
}

type file struct {
	sandbox.Entry
	Content []byte
}

func (h *host) write(ctx context.Context, given []file) (any, error) {
	files := make([]sandbox.File, len(given))
	for i, f := range given {
		files[i] = sandbox.File{Entry: f.Entry, Data: f.Content}
	}
	return nil, h.sandbox.Apply(ctx, files...)
}

func (h *host) read(ctx context.Context, path string) ([]byte, error) {
	files, err := h.sandbox.Read(ctx, path)
	if err != nil {
		return nil, err
	}
	if files[0].Kind != sandbox.Regular {
		return nil, errors.New(path + " is not a file")
	}
	return files[0].Data, nil
}
