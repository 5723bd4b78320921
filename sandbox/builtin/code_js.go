package builtin

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"syscall/js"

	"tabwright/browser/assets"
	"tabwright/browser/jsx"
)

var errReplaced = errors.New("the server now has another version of Tabwright; press Update to get it")

// code is what a frame runs, as Blobs. The frame has no network, so the page fetches it.
type code struct{ wasm, goScript, nodeScript js.Value }

// fetched holds the code once it has arrived, or nil. Taking from it is the right to fetch.
var fetched = func() chan *code {
	slot := make(chan *code, 1)
	slot <- nil
	return slot
}()

// loadCode fetches once for all workspaces, and tries again after a failure.
func loadCode(ctx context.Context) (code, error) {
	var held *code
	select {
	case held = <-fetched:
	case <-ctx.Done():
		return code{}, context.Cause(ctx)
	}
	defer func() { fetched <- held }()
	if held != nil {
		return *held, nil
	}
	if err := pageLoad(ctx); err != nil {
		return code{}, err
	}
	blobs, err := fetchBlobs(ctx, "sandbox.wasm", "sandbox-go.js", "sandbox-node.js")
	if err != nil {
		return code{}, fmt.Errorf("%w. Check the connection, then reload the page", err)
	}
	held = &code{blobs["sandbox.wasm"], blobs["sandbox-go.js"], blobs["sandbox-node.js"]}
	return *held, nil
}

// fetchBlobs gets files of the build, all at once.
func fetchBlobs(ctx context.Context, names ...string) (map[string]js.Value, error) {
	blobs, results := map[string]js.Value{}, make(chan error, len(names))
	for _, name := range names {
		go func() {
			blob, err := fetchBlob(ctx, assets.URL(name))
			if blobs[name] = blob; err != nil {
				err = fmt.Errorf("%s could not be loaded (%w)", name, err)
			}
			results <- err
		}()
	}
	for range names {
		if err := <-results; err != nil {
			return nil, err
		}
	}
	return blobs, nil
}

// pageLoad waits for the page's own load, so that the sandbox does not slow it.
func pageLoad(ctx context.Context) error {
	if js.Global().Get("document").Get("readyState").String() == "complete" {
		return nil
	}
	loaded, done := context.WithCancel(ctx)
	defer done()
	defer jsx.Listen(js.Global(), "load", func(js.Value) { done() })()
	<-loaded.Done()
	return context.Cause(ctx)
}

func fetchBlob(ctx context.Context, url string) (js.Value, error) {
	response, err := jsx.Await(ctx, js.Global().Call("fetch", url))
	if err != nil {
		return js.Undefined(), err
	}
	if response.Get("status").Int() == http.StatusNotFound {
		return js.Undefined(), errReplaced
	} else if !response.Get("ok").Bool() {
		return js.Undefined(), fmt.Errorf("status %d", response.Get("status").Int())
	}
	return jsx.Await(ctx, response.Call("blob"))
}
