package service

import (
	"fmt"
	"io"
	"strings"
	"testing"

	"tabwright/runtime/api"
	"tabwright/runtime/archive"
)

func (p *page) organize(action api.FileAction, path, to string) error {
	_, err := api.ChangeFile.Call(p.ctx, p.post, api.FileChange{Chat: p.ID, Action: action, Path: path, To: to})
	return err
}

func (p *page) tree(window api.TreeWindow) string {
	window.Workspace = p.Workspace
	tree := must(api.ListTree.Call(p.ctx, p.post, window))
	text := fmt.Sprintf("%d of %d, cursor %d:", tree.From, tree.Total, tree.Cursor)
	for _, row := range tree.Rows {
		text += " " + row.Path
	}
	return text
}

func TestTheTreeComesInStretches(t *testing.T) {
	_, p := start(t)
	p.add("B", "", "a", "", "z/y/1", "", "z/2", "", "x/3", "")
	unfolded := []string{"z", "z/y", "gone"}
	has(t, p.tree(api.TreeWindow{Count: 9}), "0 of 4, cursor -1: x z a B")
	has(t, p.tree(api.TreeWindow{Unfolded: unfolded, From: 2, Count: 4, Cursor: "B"}), "2 of 7, cursor 6: z/y z/y/1 z/2 a")
	has(t, p.tree(api.TreeWindow{Unfolded: unfolded, Count: 2, Cursor: "z/2", Reveal: true}), "3 of 7, cursor 4: z/y/1 z/2")
	must(0, p.organize(api.DeleteFile, "z", ""))
	has(t, p.tree(api.TreeWindow{Unfolded: unfolded, From: 5, Count: 2}), "1 of 3, cursor -1: a B")
}

func TestFileOperationsReplaceNothingAndAreToldToTheModel(t *testing.T) {
	w, p := start(t)
	p.add("src/a.txt", "mine", "src/deep/b.txt", "b", "c.txt", "c")
	for _, c := range []struct {
		action            api.FileAction
		path, to, refusal string
	}{
		{api.CreateFile, "c.txt", "", "exists already"},
		{api.CreateFile, "C.TXT", "", "c.txt exists already"},
		{api.CreateFolder, "c.txt/d", "", "c.txt is a file"},
		{api.CreateFile, "../d", "", "outside the workspace"},
		{api.CreateFile, strings.Repeat("n", 300), "", "longer than"},
		{api.MoveFile, "c.txt", "src/a.txt", "exists already"},
		{api.MoveFile, "src", "src/deep/src", "into itself"},
		{api.MoveFile, "gone", "d", "no longer there"},
		{api.DeleteFile, ".", "", "outside the workspace"},
	} {
		has(t, fmt.Sprint(p.organize(c.action, c.path, c.to)), c.refusal)
	}
	must(0, p.organize(api.CreateFolder, "src/empty", ""))
	must(0, p.organize(api.MoveFile, "src", "lib/größe 1"))
	must(0, p.organize(api.MoveFile, "c.txt", "C.txt"))
	must(0, p.organize(api.DeleteFile, "C.txt", ""))
	has(t, p.tree(api.TreeWindow{Count: 9, Unfolded: []string{"lib", "lib/größe 1"}}), "of 5", "größe 1/empty", "!src")
	p.holds("lib/größe 1/deep/b.txt", "b")

	zip := must(api.ExportFolder.Call(p.ctx, p.post, api.FileRef{Workspace: p.Workspace, Path: "lib/größe 1/deep"}))
	if files := must(archive.Read("deep.zip", must(io.ReadAll(zip)))); len(files) != 1 || files[0].Path != "b.txt" {
		t.Errorf("the folder's archive holds %v", files)
	}

	p.send("go")
	r := w.next()
	has(t, r.said(), "created src/empty", "moved src to lib/größe 1", "deleted C.txt")
	r.call(`write_file {"path":"lib/größe 1/a.txt","content":"theirs"}`)
	has(t, w.next().last(), "Read it again first")
	p.holds("lib/größe 1/a.txt", "mine")
}

func TestFindingFilesAndLines(t *testing.T) {
	_, p := start(t)
	p.add(".gitignore", "dist\n", "dist/app.js", "größe", "node_modules/app.js", "größe", "a/p/p.txt", "\x00größe",
		"src/App.tsx", "\ufeffone\r\n  😀 GRÖßE(1)\r\n", "src/wrapper.js", "gr\xf6\xdfe", "many", strings.Repeat("x\n", 501))
	query := api.FileQuery{Workspace: p.Workspace, Text: "APP"}
	has(t, fmt.Sprint(must(api.FindFiles.Call(p.ctx, p.post, query))), "[src/App.tsx src/wrapper.js a/p/p.txt]")
	search := func(query api.FileQuery) string {
		query.Workspace = p.Workspace
		return fmt.Sprint(api.SearchFiles.Call(p.ctx, p.post, query))
	}
	has(t, search(api.FileQuery{Text: "größe"}), "{[{src/App.tsx {1 5} {1 10} 😀  GRÖßE (1)} {src/wrapper.js {0 0} {0 5}  größe }] false 1}")
	has(t, search(api.FileQuery{Text: "größe", MatchCase: true}), "wrapper", "!App")
	has(t, search(api.FileQuery{Text: "e("}), "App")
	has(t, search(api.FileQuery{Text: `\(\d\)$`, Regexp: true}), "App")
	has(t, search(api.FileQuery{Text: "e(", Regexp: true}), "not a regular expression")
	has(t, search(api.FileQuery{Text: "x"}), "{499 0}", "!{500 0}", "] true 0}")
}
