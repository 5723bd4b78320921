package service

import (
	"fmt"
	"io"
	"maps"
	"path"
	"strings"
	"testing"

	"tabwright/runtime/api"
	"tabwright/runtime/archive"
	"tabwright/runtime/store"
	"tabwright/sandbox"
)

func (tab *tab) exported(workspace string) map[string]string {
	zip := must(io.ReadAll(must(api.ExportZip.Call(tab.ctx, tab.post, api.Ref{ID: workspace}))))
	files := map[string]string{}
	for _, file := range must(archive.Read("export", zip)) {
		if file.Kind == sandbox.Regular {
			files[file.Path] = string(file.Data)
		}
	}
	return files
}

// Each record in turn is spoilt, and then removed. The export lacks nothing that the warning does not own up to.
func TestFaultAnyOneRecordIsDamagedAndTheRestIsExported(t *testing.T) {
	w, p := start(t)
	first := map[string]string{"top.txt": "top", "src/a.js": "a", "src/deep/b.js": "b", "empty": ""}
	for i := range 130 { // enough for shards
		first[fmt.Sprint("many/", i)] = "same"
	}
	var pairs []string
	for name, text := range first {
		pairs = append(pairs, name, text)
	}
	p.add(pairs...)
	p.add("newest.txt", "new")
	newest := maps.Clone(first)
	newest["newest.txt"] = "new"
	p.close()

	keeper, outcomes := w.open(), map[string]int{}
	for _, table := range store.Tables {
		for _, record := range must(keeper.store.Scan(keeper.ctx, table, store.Range{})) {
			damages := []store.Op{store.Put(table, record.Key, []byte("{\x00"))}
			if table == store.Blobs {
				damages = append(damages, store.Delete(table, record.Key))
			}
			for _, damage := range damages {
				must(0, keeper.store.Commit(keeper.ctx, store.Batch{damage}))
				tab := w.open()
				got := tab.exported(p.Workspace)
				warning := tab.state("the state", func(api.State) bool { return true }).Warning
				tab.close()
				must(0, keeper.store.Commit(keeper.ctx, store.Batch{store.Put(table, record.Key, record.Value)}))

				_, named, _ := strings.Cut(warning, "is damaged: ")
				switch {
				case strings.Contains(warning, "latest step"):
					outcomes["earlier"]++
					if !maps.Equal(got, first) && !maps.Equal(got, newest) {
						t.Errorf("%s %s: the export is no revision: %v", table, record.Key, got)
					}
				case named == "":
					outcomes["whole"]++
					if !maps.Equal(got, newest) {
						t.Errorf("%s %s: the export silently has %d of %d files", table, record.Key, len(got), len(newest))
					}
				default:
					outcomes[named[:min(len(named), len("many/0"))]]++
					for name, text := range newest {
						if held, ok := got[name]; ok && held != text || !ok && !covers(named, name) {
							t.Errorf("%s %s: %s is %q, and the warning is %q", table, record.Key, name, held, warning)
						}
					}
				}
			}
		}
	}
	for _, outcome := range []string{"whole", "earlier", "top.tx", "src/", "many/", "many/0"} {
		if outcomes[outcome] == 0 {
			t.Errorf("no damage gave %q: %v", outcome, outcomes)
		}
	}
}

// covers reports whether a list of lost paths accounts for a file. One that is cut short is of a single folder.
func covers(list, name string) bool {
	for lost := range strings.SplitSeq(list, ", ") {
		if lost == name || strings.HasSuffix(lost, "/") && strings.HasPrefix(name, lost) ||
			strings.HasSuffix(list, "+120") && path.Dir(lost) == path.Dir(name) {
			return true
		}
	}
	return false
}

func TestFaultARunningSandboxMakesUpForADamagedCopy(t *testing.T) {
	w, p := start(t)
	p.add("a.txt", "the only good copy")
	p.send("go")
	r := w.next().result(`shell_run {"command":"true"}`)
	must(0, p.store.Commit(p.ctx, store.Batch{store.DeleteRange(store.Blobs, store.Prefix(""))}))
	if got := p.exported(p.Workspace); got["a.txt"] != "the only good copy" {
		t.Errorf("got %v", got)
	}
	r.say("done")
}
