// Command storagehost stands in for the app, to check and time the browser's storage where the agent would use it.
package main

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"net/http"

	"tabwright/browser/bus"
	"tabwright/browser/digest"
	"tabwright/browser/idb"
	"tabwright/browser/locks"
	"tabwright/browser/workerhttp"
	"tabwright/runtime/api"
	"tabwright/runtime/snapshot"
	"tabwright/runtime/store"
	"tabwright/runtime/store/storetest"
	"tabwright/sandbox/builtin"
	"tabwright/sandbox/launch"
)

func main() {
	control := workerhttp.ControlPort()
	if !workerhttp.InWorker() {
		launch.Serve(control, map[string]launch.Launcher{api.Builtin: builtin.Launch})
		select {}
	}
	ctx, providers := context.Background(), launch.Providers(control, api.Builtin)
	snapshot.Digest = digest.SHA256
	db := must(idb.Open(ctx))
	mux := http.NewServeMux()
	handle := func(path string, fn func(size int) any) {
		mux.HandleFunc(path, func(w http.ResponseWriter, r *http.Request) {
			var size int
			must(0, json.NewDecoder(r.Body).Decode(&size))
			must(0, json.NewEncoder(w).Encode(fn(size)))
		})
	}
	// Each script answers with what the browser did, and with what its stand-in for native tests does.
	handle("/store", func(int) any { return [][]string{useStore(ctx, db), useStore(ctx, storetest.New())} })
	handle("/locks", func(int) any {
		return [][]string{useLocks(ctx, locks.New()), useLocks(ctx, storetest.NewBrowser().Tab().Locks)}
	})
	handle("/bus", func(int) any {
		b := storetest.NewBrowser()
		return [][]string{useBus(bus.New(), bus.New()), useBus(b.Tab().Bus, b.Tab().Bus)}
	})
	handle("/put", func(size int) any {
		batch := store.Batch{store.Put(store.Events, "small", nil), store.Put(store.Blobs, "b", noise(size))}
		err := db.Commit(ctx, batch)
		if keys, _ := db.Keys(ctx, store.Events, store.Range{}); err == nil || len(keys) > 0 {
			return "stored"
		}
		return map[string]any{"message": err.Error(), "full": errors.Is(err, store.ErrFull)}
	})
	handle("/digest", func(int) any {
		contents := [][]byte{noise(3 << 20), nil, noise(100), noise(2 << 10), noise(70_000), noise(5000)}
		var want [][sha256.Size]byte
		for _, content := range contents {
			want = append(want, sha256.Sum256(content))
		}
		return []any{must(digest.SHA256(ctx, contents)), want}
	})
	handle("/large", func(count int) any { return readLarge(ctx, db, count) })
	handle("/time", func(files int) any { return timeWorkspace(ctx, db, providers, files) })
	workerhttp.Serve(mux)
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
