//go:build js

package jsx

import (
	"context"
	"io"
	"slices"
	"syscall/js"
)

// Gunzip has the browser inflate data. Unlike Go's reader, it fails if anything follows the first gzip member.
func Gunzip(ctx context.Context, data []byte) io.ReadCloser {
	start := js.FuncOf(func(_ js.Value, args []js.Value) any {
		// A chunk is inflated whole, to up to a thousand times its size.
		for chunk := range slices.Chunk(data, 128<<10) {
			args[0].Call("enqueue", Uint8Array(chunk))
		}
		return args[0].Call("close")
	})
	defer start.Release()
	packed := js.Global().Get("ReadableStream").New(map[string]any{"start": start})
	return NewReader(ctx, packed.Call("pipeThrough", js.Global().Get("DecompressionStream").New("gzip")))
}
