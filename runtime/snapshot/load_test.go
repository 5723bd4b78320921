package snapshot

import (
	"context"
	"runtime"
	"testing"

	"tabwright/runtime/store"
	"tabwright/runtime/store/storetest"
	"tabwright/sandbox/sandboxtest"
)

// tallied counts the records that are asked for or listed.
type tallied struct {
	store.Store
	records int
}

func (s *tallied) Get(ctx context.Context, table store.Table, keys ...string) ([][]byte, error) {
	s.records += len(keys)
	return s.Store.Get(ctx, table, keys...)
}

func (s *tallied) Keys(ctx context.Context, table store.Table, within store.Range) ([]string, error) {
	keys, err := s.Store.Keys(ctx, table, within)
	s.records += len(keys)
	return keys, err
}

func allocated(fn func()) uint64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	fn()
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc
}

func TestAnotherTabFollowsOneEditAtLittleCostWhateverTheFileCount(t *testing.T) {
	for _, shape := range [][2]int{{500, 10}, {50000, 10}, {20000, 20000}} {
		s, files := storetest.New(), project(shape[0], shape[1])
		for i := range files {
			files[i].Data = files[i].Data[4080:]
		}
		tree := must(write(s, Tree{}, files...))
		counter := &tallied{Store: s}
		other := Indexed(counter)
		seen := must(Load(ctx, other, tree.Root(), Tree{}))
		tree = must(write(s, tree, sandboxtest.File(files[7].Path, "new")))

		counter.records = 0
		bytes := allocated(func() { seen = must(Load(ctx, other, tree.Root(), seen)) })
		if counter.records > 6 || bytes > 100<<10 {
			t.Errorf("%v: it took %d records and %d bytes", shape, counter.records, bytes)
		}
		if got := must(seen.In(other).Read(ctx, files[7].Path))[0].Data; string(got) != "new" || seen.Files() != shape[0] {
			t.Errorf("%v: it sees %q among %d files", shape, got, seen.Files())
		}
	}
}

func TestAPackedFolderServesWhereItsOwnRecordIsDamaged(t *testing.T) {
	s, files := storetest.New(), project(100, 10)
	tree := must(write(s, Tree{}, files...))
	must(0, s.Commit(ctx, overwrite(tree.Root(), []byte("damaged"))))
	if got, err := Load(ctx, s, tree.Root(), Tree{}); err != nil || got.Files() != len(files) {
		t.Errorf("got %d files, %v", got.Files(), err)
	}
}
