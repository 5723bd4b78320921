package main

import (
	"bytes"
	"context"
	"encoding/hex"
	"fmt"
	"slices"
	"time"

	"tabwright/browser/bus"
	"tabwright/browser/locks"
	"tabwright/runtime/api"
	"tabwright/runtime/store"
	"tabwright/runtime/workspace"
	"tabwright/sandbox"
)

func milliseconds(fn func()) int64 {
	began := time.Now()
	fn()
	return time.Since(began).Milliseconds()
}

func sourceFile(i int) sandbox.File {
	path, text := fmt.Sprintf("p%d/d%d/f%d.js", i/200, i/10, i), hex.AppendEncode(nil, noise(2048))
	return sandbox.File{Entry: sandbox.Entry{Path: path, Kind: sandbox.Regular}, Data: text}
}

// timedProvider notes how long a sandbox took to start, before it had any files.
type timedProvider struct {
	sandbox.Provider
	times map[string]int64
}

func (p timedProvider) Open(ctx context.Context, spec sandbox.Spec) (box sandbox.Sandbox, err error) {
	p.times["start"] = milliseconds(func() { box, err = p.Provider.Open(ctx, spec) })
	return box, err
}

// timeWorkspace times a project of so many files of 4 KiB, ten to a folder.
func timeWorkspace(ctx context.Context, db store.Store, providers map[string]sandbox.Provider, count int) any {
	times := map[string]int64{}
	providers = map[string]sandbox.Provider{api.Builtin: timedProvider{providers[api.Builtin], times}}
	tab := func() *workspace.Manager {
		return workspace.NewManager(workspace.Config{
			Store: db, Locks: locks.New(), Bus: bus.New(), Providers: providers, Changed: func(string) {},
		})
	}
	first, files := tab(), make([]sandbox.File, count)
	for i := range files {
		files[i] = sourceFile(i)
	}
	id, batch, err := first.Create(api.Builtin)
	must(0, err)
	must(0, db.Commit(ctx, batch))
	w := must(first.Get(ctx, id))
	times["import"] = milliseconds(func() { must(0, w.Write(ctx, files, nil)) })
	reopened := tab()
	times["list"] = milliseconds(func() {
		w = must(reopened.Get(ctx, id))
		must(w.List(ctx, "."))
	})
	var box sandbox.Sandbox
	times["restore"] = times["list"] + milliseconds(func() { box = must(w.Sandbox(ctx)) })
	defer must(w.Hold(ctx, nil))()
	saves := make([]int64, 21)
	for i := range saves {
		must(0, box.Apply(ctx, sourceFile(i*count/len(saves))))
		saves[i] = milliseconds(func() { must(0, w.Save(ctx, nil)) })
	}
	slices.Sort(saves)
	times["save"] = saves[len(saves)/2]
	times["export"] = milliseconds(func() { must(0, w.Export(ctx, new(bytes.Buffer))) })
	must(0, reopened.Delete(ctx, id, nil))
	times["collect"] = milliseconds(func() { must(0, reopened.Collect(ctx)) })
	return times
}
