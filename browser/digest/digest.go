//go:build js

// Package digest hashes with the browser's own SHA-256, which runs beside Go and many times as fast.
package digest

import (
	"context"
	"crypto/sha256"
	"syscall/js"

	"tabwright/browser/jsx"
)

// From these sizes on, asking the browser costs less than hashing in Go: of one content, and of all together.
const worthAsking, worthWaiting = 2 << 10, 64 << 10

// SHA256 is a snapshot.Digest.
func SHA256(ctx context.Context, contents [][]byte) ([][sha256.Size]byte, error) {
	sums, largest := make([][sha256.Size]byte, len(contents)), 0
	total := 0
	for _, content := range contents {
		total += len(content)
	}
	var asked []int
	for i, content := range contents {
		if len(content) < worthAsking || total < worthWaiting {
			sums[i] = sha256.Sum256(content)
		} else {
			asked, largest = append(asked, i), max(largest, len(content))
		}
	}
	if len(asked) == 0 {
		return sums, nil
	}
	uint8Array, subtle := js.Global().Get("Uint8Array"), js.Global().Get("crypto").Get("subtle")
	promises := make([]any, len(asked))
	err := jsx.Try(func() {
		// digest takes its copy at once, so one array serves for all.
		scratch, algorithm := uint8Array.New(largest), js.ValueOf("SHA-256")
		for p, i := range asked {
			size := js.CopyBytesToJS(scratch, contents[i])
			promises[p] = subtle.Call("digest", algorithm, scratch.Call("subarray", 0, size))
		}
		jsx.Free(scratch, largest)
	})
	if err != nil {
		return nil, err
	}
	results, err := jsx.Await(ctx, js.Global().Get("Promise").Call("all", promises))
	if err != nil {
		return nil, err
	}
	for p, i := range asked {
		js.CopyBytesToGo(sums[i][:], uint8Array.New(results.Index(p)))
	}
	return sums, nil
}
