//go:build js

package jsx

import (
	"context"
	"io"
	"syscall/js"
)

var ignore = js.FuncOf(func(js.Value, []js.Value) any { return nil })

// NewReader reads a ReadableStream of bytes until the context ends. Closing it cancels the stream.
func NewReader(ctx context.Context, stream js.Value) io.ReadCloser {
	return &reader{ctx: ctx, source: stream.Call("getReader")}
}

type reader struct {
	ctx    context.Context
	source js.Value
	// chunk has been read up to offset.
	chunk        js.Value
	offset, size int
}

func (r *reader) Read(p []byte) (int, error) {
	for r.offset == r.size {
		result, err := Await(r.ctx, r.source.Call("read"))
		if err != nil {
			return 0, err
		}
		if result.Get("done").Bool() {
			return 0, io.EOF
		}
		r.chunk = result.Get("value")
		r.offset, r.size = 0, r.chunk.Length()
	}
	rest := r.chunk
	if r.offset > 0 {
		rest = rest.Call("subarray", r.offset)
	}
	n := js.CopyBytesToGo(p, rest)
	r.offset += n
	return n, nil
}

func (r *reader) Close() error {
	// Cancelling a stream that has failed rejects with the failure that Read reported.
	r.source.Call("cancel").Call("catch", ignore)
	return nil
}
