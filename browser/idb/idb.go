//go:build js

// Package idb is the store.Store of a browser: one IndexedDB database with an object store for each table.
package idb

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"syscall/js"

	"tabwright/browser/jsx"
	"tabwright/runtime/store"
)

const (
	name = "tabwright"
	// version is that of the formats in docs/storage.md. Raising it keeps older code out of the database.
	version = 4
)

var errOutdated = errors.New("a newer version of Tabwright has used it; reload the page to get that version")

type database struct {
	mu         sync.Mutex
	connection js.Value
}

// Open opens the database, and creates it the first time.
func Open(ctx context.Context) (store.Store, error) {
	d := &database{}
	if err := d.connect(ctx); err != nil {
		return nil, failure(err)
	}
	return d, nil
}

func (d *database) connect(ctx context.Context) error {
	indexedDB := js.Global().Get("indexedDB")
	if !indexedDB.Truthy() {
		return errors.New("IndexedDB is turned off")
	}
	var request js.Value
	if err := jsx.Try(func() { request = indexedDB.Call("open", name, version) }); err != nil {
		return err
	}
	defer jsx.Listen(request, "upgradeneeded", func(js.Value) {
		for _, table := range store.Tables {
			if db := request.Get("result"); !db.Get("objectStoreNames").Call("contains", string(table)).Bool() {
				db.Call("createObjectStore", string(table))
			}
		}
	})()
	if err := outcome(ctx, event{request, "success"}, event{request, "error"}); named(err, "VersionError") {
		return errOutdated
	} else if err != nil {
		return err
	}
	connection := request.Get("result")
	// An open connection would keep a newer version in another tab waiting.
	connection.Set("onversionchange", connection.Get("close").Call("bind", connection))
	d.connection = connection
	return nil
}

// event is one that a request or a transaction may fire.
type event struct {
	target js.Value
	name   string
}

// outcome waits for one of two events.
func outcome(ctx context.Context, success, failed event) error {
	done := make(chan error, 2)
	defer jsx.Listen(success.target, success.name, func(js.Value) { done <- nil })()
	defer jsx.Listen(failed.target, failed.name, func(js.Value) {
		if cause := failed.target.Get("error"); cause.Truthy() {
			done <- jsx.Error{Value: cause}
		} else {
			done <- errors.New("the transaction was aborted")
		}
	})()
	select {
	case err := <-done:
		return err
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

func named(err error, name string) bool {
	thrown, ok := errors.AsType[jsx.Error](err)
	return ok && thrown.Name() == name
}

// full reads as ErrFull alone, which is all that the user needs to know.
type full struct{}

func (full) Error() string   { return store.ErrFull.Error() }
func (full) Unwrap() []error { return []error{store.ErrFailed, store.ErrFull} }

func failure(err error) error {
	if named(err, "QuotaExceededError") {
		return full{}
	}
	return fmt.Errorf("%w: %w", store.ErrFailed, err)
}

// begin connects again if the browser has closed the connection, as Safari does to a tab in the background.
func (d *database) begin(ctx context.Context, tables []any, mode string) (tx js.Value, err error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	begin := func() { tx = d.connection.Call("transaction", tables, mode) }
	if err = jsx.Try(begin); named(err, "InvalidStateError") {
		if err = d.connect(ctx); err == nil {
			err = jsx.Try(begin)
		}
	}
	return tx, err
}

// transact makes fn's requests in one transaction, and waits for the event that fn returns.
func (d *database) transact(ctx context.Context, tables []any, mode string, fn func(tx js.Value) event) error {
	tx, err := d.begin(ctx, tables, mode)
	if err == nil {
		var success event
		if err = jsx.Try(func() { success = fn(tx) }); err != nil {
			_ = jsx.Try(func() { tx.Call("abort") }) // this throws if it has aborted by itself
		} else {
			err = outcome(ctx, success, event{tx, "abort"})
		}
	}
	if err == nil || ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return failure(err)
}

// read waits for the last of fn's requests, since results come in order. The transaction's end would not do: Chromium
// can report it while large values are still being read from their files.
func (d *database) read(ctx context.Context, table store.Table, fn func(records js.Value) (last js.Value)) error {
	return d.transact(ctx, []any{string(table)}, "readonly", func(tx js.Value) event {
		return event{fn(tx.Call("objectStore", string(table))), "success"}
	})
}

func (d *database) Get(ctx context.Context, table store.Table, keys ...string) ([][]byte, error) {
	if len(keys) == 0 {
		return nil, nil
	}
	requests := make([]js.Value, len(keys))
	err := d.read(ctx, table, func(records js.Value) js.Value {
		for i, key := range keys {
			requests[i] = records.Call("get", key)
		}
		return requests[len(keys)-1]
	})
	if err != nil {
		return nil, err
	}
	values := make([][]byte, len(keys))
	for i, request := range requests {
		if value := request.Get("result"); !value.IsUndefined() {
			values[i] = bytesOf(value)
		}
	}
	return values, nil
}

func (d *database) Scan(ctx context.Context, table store.Table, keys store.Range) ([]store.Record, error) {
	if isEmpty(keys) {
		return nil, nil
	}
	var names, values js.Value
	err := d.read(ctx, table, func(records js.Value) js.Value {
		names, values = records.Call("getAllKeys", keyRange(keys)), records.Call("getAll", keyRange(keys))
		return values
	})
	if err != nil {
		return nil, err
	}
	var found []store.Record
	values = values.Get("result")
	for i, key := range keysOf(names) {
		found = append(found, store.Record{Key: key, Value: bytesOf(values.Index(i))})
	}
	return found, nil
}

func (d *database) Keys(ctx context.Context, table store.Table, keys store.Range) ([]string, error) {
	if isEmpty(keys) {
		return nil, nil
	}
	var request js.Value
	err := d.read(ctx, table, func(records js.Value) js.Value {
		request = records.Call("getAllKeys", keyRange(keys))
		return request
	})
	if err != nil {
		return nil, err
	}
	return keysOf(request), nil
}

func (d *database) Commit(ctx context.Context, batch store.Batch) error {
	var tables []any
	for _, op := range batch {
		if !slices.Contains(tables, any(string(op.Table))) {
			tables = append(tables, string(op.Table))
		}
	}
	if len(tables) == 0 {
		return nil
	}
	return d.transact(context.WithoutCancel(ctx), tables, "readwrite", func(tx js.Value) event {
		opened := map[store.Table]js.Value{}
		for _, table := range tables {
			opened[store.Table(table.(string))] = tx.Call("objectStore", table)
		}
		for _, op := range batch {
			if op.Delete == nil {
				value := jsx.Uint8Array(op.Value)
				opened[op.Table].Call("put", value, op.Key) // this makes its own copy
				jsx.Free(value, len(op.Value))
			} else if !isEmpty(*op.Delete) {
				opened[op.Table].Call("delete", keyRange(*op.Delete))
			}
		}
		tx.Call("commit")
		return event{tx, "complete"}
	})
}
