package builtin

import (
	"context"
	"errors"
	"fmt"
	"syscall/js"

	"tabwright/sandbox/builtin/lazy"
)

// supply answers a kernel that asks for a lazily loaded program. kernel/workers/programs.ts is the other side.
func supply(name string, port js.Value) {
	defer port.Call("close")
	program, known := lazy.Programs[name]
	if !known {
		port.Call("postMessage", map[string]any{"failed": "this build has no such program"})
		return
	}
	blobs, err := fetchBlobs(context.Background(), program.Files()...)
	if err != nil {
		reason := err.Error()
		if !errors.Is(err, errReplaced) {
			reason = fmt.Sprintf("%s. It needs a connection on its first use", reason)
		}
		port.Call("postMessage", map[string]any{"failed": reason})
		return
	}
	data := map[string]any{}
	for _, file := range program.Data {
		data[file] = blobs[file]
	}
	port.Call("postMessage", map[string]any{
		"script": blobs[program.Script], "wasm": blobs[program.Wasm],
		"data": data, "go": program.Script == lazy.GoScript,
	})
}
