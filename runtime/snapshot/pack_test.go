package snapshot

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"tabwright/runtime/store"
	"tabwright/runtime/store/storetest"
	"tabwright/sandbox"
	"tabwright/sandbox/sandboxtest"
)

// numbered returns files whose contents start with their number and the mark.
func numbered(from, count, size int, mark string) (files []sandbox.File) {
	for i := from; i < from+count; i++ {
		text := fmt.Sprintf("<%d%s>", i, mark)
		files = append(files, sandboxtest.File(fmt.Sprintf("d%d/f%d", i%3, i), text+strings.Repeat(".", size)))
	}
	return files
}

func keysUnder(s store.Store, prefix string) []string {
	return must(s.Keys(ctx, store.Blobs, store.Prefix(prefix)))
}

// readable returns how many of the files a root gives, and fails on any content that is wrong.
func readable(t fataler, s store.Store, tree Tree, files []sandbox.File) (count int) {
	t.Helper()
	for _, file := range files {
		got, err := tree.In(s).Read(ctx, file.Path)
		if err == nil && bytes.Equal(got[0].Data, file.Data) {
			count++
		} else if !errors.Is(err, ErrDamaged) {
			t.Fatalf("%s: got %.20v, %v", file.Path, got, err)
		}
	}
	return count
}

func TestTabsAgreeOnPacksThatEitherWritesOrCollects(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s, model := storetest.New(), map[string]sandbox.File{}
		anyTab := rapid.SampledFrom([]store.Store{Indexed(s), Indexed(s), s})
		var tree Tree
		for range rapid.IntRange(1, 5).Draw(t, "rounds") {
			files := numbered(rapid.IntRange(0, 40).Draw(t, "from"),
				rapid.SampledFrom([]int{1, minPacked - 1, minPacked, 70}).Draw(t, "count"),
				rapid.SampledFrom([]int{0, 0, 0, 9000}).Draw(t, "size"), rapid.SampledFrom([]string{"a", "b"}).Draw(t, "mark"))
			for _, file := range files {
				model[file.Path] = file
			}
			tree = must(write(anyTab.Draw(t, "writer"), tree, files...))
			if rapid.Bool().Draw(t, "collect") {
				must(0, Collect(ctx, anyTab.Draw(t, "collector"), []string{tree.Root()}))
			}
			reader := anyTab.Draw(t, "reader")
			paths := slices.Sorted(maps.Keys(model))
			for _, got := range must(must(Load(ctx, reader, tree.Root(), Tree{})).In(reader).Read(ctx, paths...)) {
				if !bytes.Equal(got.Data, model[got.Path].Data) {
					t.Fatalf("%s holds %.20q", got.Path, got.Data)
				}
			}
		}
		must(0, Collect(ctx, anyTab.Draw(t, "collector"), []string{tree.Root()}))
		needed, x := must(reach(ctx, s, []string{tree.Root()})), indexOf(s)
		must(0, x.refresh(ctx))
		for i := range x.slots {
			if _, ok := needed[i]; !ok {
				t.Fatalf("a pack still holds %s", i.key())
			}
		}
		each := 0
		must(0, EachBlob(ctx, s, []string{tree.Root()}, func(store.Record) error { each++; return nil }))
		if delete(needed, id{}); each != len(needed) {
			t.Fatalf("a backup would have %d blobs of %d", each, len(needed))
		}
		must(0, Collect(ctx, anyTab.Draw(t, "collector"), nil))
		same(t, "left over", blobs(s), nil)
	})
}

func TestSmallFilesShareRecordsAndAreStoredOnce(t *testing.T) {
	s, files := storetest.New(), numbered(0, 1200, 1000, "")
	must(write(s, Tree{}, files...))
	before := blobs(s)
	if len(before) > 20 {
		t.Errorf("%d records", len(before))
	}
	must(write(s, Tree{}, files[100:]...))
	size := 0
	for _, record := range must(s.Scan(ctx, store.Blobs, store.Range{})) {
		size += len(record.Value)
	}
	if size > 1200*1300 {
		t.Errorf("%d bytes are stored", size)
	}
}

func TestDamageToAPackCostsOnlyWhatItHitsAndCanBeMended(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s, files := storetest.New(), numbered(0, 40, 30, "")
		tree := must(write(s, Tree{}, files...))
		key := keysUnder(s, rapid.SampledFrom([]string{packPrefix, listPrefix}).Draw(t, "record"))[0]
		value, least := must(s.Get(ctx, store.Blobs, key))[0], len(files)-1
		at := rapid.IntRange(0, len(value)-1).Draw(t, "at")
		damage := overwrite(key, value)
		switch rapid.IntRange(0, 2).Draw(t, "damage") {
		case 0:
			value[at] ^= rapid.ByteMin(1).Draw(t, "bits")
		case 1:
			damage, least = overwrite(key, value[:at]), 0
		default:
			damage, least = store.Batch{store.Delete(store.Blobs, key)}, 0
		}
		if must(0, s.Commit(ctx, damage)); strings.HasPrefix(key, listPrefix) {
			least = len(files)
		}
		if got := readable(t, Indexed(s), tree, files); got < least {
			t.Fatalf("%d files are left, want %d", got, least)
		}
		must(write(s, Tree{}, files...))
		must(0, Collect(ctx, s, []string{tree.Root()}))
		if got := readable(t, Indexed(s), must(Load(ctx, s, tree.Root(), Tree{})), files); got != len(files) {
			t.Fatalf("%d files after adding them again", got)
		}
	})
}

func TestACollectionWithNoRoomLosesNothing(t *testing.T) {
	s, files := storetest.New(), numbered(0, 80, 0, "")
	tree := must(write(s, Tree{}, files...))
	files[0].Data = []byte("new")
	tree = must(write(s, tree, files[0]))
	s.OnCommit(func(batch store.Batch) error {
		if slices.ContainsFunc(batch, func(op store.Op) bool { return op.Delete == nil }) {
			return storetest.ErrFull
		}
		return nil
	})
	must(0, Collect(ctx, s, []string{tree.Root()}))
	if got := readable(t, s, tree, files); got != len(files) {
		t.Errorf("%d files are left", got)
	}
}

func TestAStreamGivesTheTreeOfItsFilesOrTheFailure(t *testing.T) {
	files := numbered(0, 2*batchCount+500, 0, "")
	stream := func(add func(sandbox.File) error) (err error) {
		for i := 0; err == nil && i < len(files); i++ {
			err = add(files[i])
		}
		return err
	}
	want := must(write(storetest.New(), Tree{}, files...))
	for failing := range 3 {
		s, commits := storetest.New(), 0
		s.OnCommit(func(store.Batch) error {
			if commits++; commits == failing {
				return storetest.ErrFull
			}
			return nil
		})
		got, err := NewWriter(s, Tree{}).ApplyStream(ctx, Tree{}, stream)
		if failing > 0 && !errors.Is(err, store.ErrFull) || failing == 0 && got.Root() != want.Root() {
			t.Errorf("with commit %d failing: %d files, %v", failing, got.Files(), err)
		}
	}
}
