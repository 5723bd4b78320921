//go:build js

package idb

import (
	"strings"
	"syscall/js"

	"tabwright/browser/jsx"
	"tabwright/runtime/store"
)

var uint8Array = js.Global().Get("Uint8Array")

// isEmpty knows the ranges that IDBKeyRange refuses to make.
func isEmpty(keys store.Range) bool { return keys.To != "" && keys.To <= keys.From }

func keyRange(keys store.Range) js.Value {
	ranges := js.Global().Get("IDBKeyRange")
	if keys.To == "" {
		return ranges.Call("lowerBound", keys.From)
	}
	return ranges.Call("bound", keys.From, keys.To, false, true)
}

// keysOf brings all the keys over in one string, since each crossing costs. Keys are ASCII.
func keysOf(request js.Value) []string {
	const separator = "¦"
	keys := request.Get("result")
	if keys.Length() == 0 {
		return nil
	}
	return strings.Split(keys.Call("join", separator).String(), separator)
}

// bytesOf takes a value that something else has written for an empty one, which its reader finds damaged.
func bytesOf(value js.Value) []byte {
	if !value.InstanceOf(uint8Array) {
		return []byte{}
	}
	return jsx.Take(value)
}
