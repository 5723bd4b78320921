//go:build js

package fetch

import (
	"context"
	"fmt"
	"io"
	"syscall/js"

	"tabwright/browser/jsx"
)

// Gunzipped downloads one of the app's own gzip files, and returns what opens its content. The browser
// holds and inflates it, so that it takes no room in Go's heap, which never shrinks.
func Gunzipped(ctx context.Context, url string) (open func() io.ReadCloser, err error) {
	response, err := jsx.Await(ctx, js.Global().Call("fetch", url))
	if err != nil {
		return nil, err
	} else if !response.Get("ok").Bool() {
		return nil, fmt.Errorf("the server answered %d", response.Get("status").Int())
	}
	blob, err := jsx.Await(ctx, response.Call("blob"))
	if err != nil {
		return nil, err
	}
	// A server that calls gzip the file's encoding has had the browser inflate it already.
	start, err := jsx.Await(ctx, blob.Call("slice", 0, 1).Call("text"))
	return func() io.ReadCloser {
		stream := blob.Call("stream")
		if start.String() == "\x1f" {
			stream = stream.Call("pipeThrough", js.Global().Get("DecompressionStream").New("gzip"))
		}
		return jsx.NewReader(ctx, stream)
	}, err
}
