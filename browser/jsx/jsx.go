//go:build js

// Package jsx holds what every syscall/js adapter needs: promises, exceptions,
// listeners and bytes.
package jsx

import (
	"context"
	"runtime"
	"syscall/js"
)

// Error is something that JavaScript threw or rejected with.
type Error struct{ Value js.Value }

func (e Error) Error() string {
	if message := e.property("message"); message != "" {
		return message
	}
	return js.Global().Call("String", e.Value).String()
}

// Name returns the error's name, such as QuotaExceededError.
func (e Error) Name() string { return e.property("name") }

func (e Error) property(name string) string {
	if e.Value.Type() != js.TypeObject || e.Value.Get(name).Type() != js.TypeString {
		return ""
	}
	return e.Value.Get(name).String()
}

// Try runs fn and returns the exception, if any, that JavaScript threw in it.
func Try(fn func()) (err error) {
	defer func() {
		switch thrown := recover().(type) {
		case nil:
		case js.Error:
			err = Error{thrown.Value}
		default:
			panic(thrown)
		}
	}()
	fn()
	return nil
}

// Await waits for a promise. It must not be called from a js.FuncOf callback.
func Await(ctx context.Context, promise js.Value) (js.Value, error) {
	type outcome struct {
		value js.Value
		err   error
	}
	settled := make(chan outcome, 1)
	var resolved, rejected js.Func
	settle := func(o outcome) any {
		resolved.Release()
		rejected.Release()
		settled <- o
		return nil
	}
	resolved = js.FuncOf(func(_ js.Value, args []js.Value) any { return settle(outcome{value: args[0]}) })
	rejected = js.FuncOf(func(_ js.Value, args []js.Value) any { return settle(outcome{err: Error{args[0]}}) })
	promise.Call("then", resolved, rejected)
	select {
	case o := <-settled:
		return o.value, o.err
	case <-ctx.Done():
		return js.Undefined(), context.Cause(ctx)
	}
}

// Listen calls fn, which must not block, for each event of that type until stop is called.
func Listen(target js.Value, eventType string, fn func(event js.Value)) (stop func()) {
	listener := js.FuncOf(func(_ js.Value, args []js.Value) any {
		fn(args[0])
		return nil
	})
	target.Call("addEventListener", eventType, listener)
	return func() {
		target.Call("removeEventListener", eventType, listener)
		listener.Release()
	}
}

var uint8Array = js.Global().Get("Uint8Array")

// Bytes copies a Uint8Array into Go.
func Bytes(array js.Value) []byte {
	data := make([]byte, array.Length())
	js.CopyBytesToGo(data, array)
	return data
}

// Uint8Array copies data into JavaScript.
func Uint8Array(data []byte) js.Value {
	array := uint8Array.New(len(data))
	js.CopyBytesToJS(array, data)
	return array
}

// Take is Bytes for an array whose buffer has no other use.
func Take(array js.Value) []byte {
	// Go's heap never shrinks, so the last such array has to go before this one can take its place.
	if array.Length() >= 8<<20 {
		runtime.GC()
	}
	data := Bytes(array)
	Free(array, len(data))
	return data
}

// Free gives back at once the buffer of a large array of that size. Left alone, it would wait for
// Go's collector and then for JavaScript's, and neither runs in a Worker that has gone idle.
func Free(array js.Value, size int) {
	if size >= 64<<10 {
		array.Get("buffer").Call("transfer", 0)
	}
}
