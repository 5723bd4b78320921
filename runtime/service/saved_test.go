package service

import (
	"archive/zip"
	"bytes"
	"fmt"
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/unicode"

	"tabwright/runtime/api"
)

const (
	cleanName, cleanText = "notes.txt", "rate = 1\n東京 north\n"
	editedText           = "rate = 2\nmore\n東京 north\n"
)

// A saving is how some program writes a text to the disk.
type saving struct {
	name, start, lineEnd string
	codec                encoding.Encoding
}

func (s saving) of(text string) string {
	return must(s.codec.NewEncoder().String(s.start + strings.ReplaceAll(text, "\n", s.lineEnd)))
}

func (p *page) addZip(content string, names ...string) {
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	for _, name := range names {
		must(must(archive.Create(`My Project\` + name)).Write([]byte(content)))
	}
	must(0, archive.Close())
	must(api.ImportArchive.Call(p.ctx, p.post, api.Import{Chat: p.ID, Name: "My Project.ZIP"}, packed.Bytes()))
}

// arrives imports a file in a ZIP, attaches it and mentions it, and returns the model's first request.
func (s saving) arrives(t *testing.T) (*page, *request, string) {
	w, p := start(t)
	p.addZip(s.of(cleanText), s.name, "AGENTS.md")
	id := p.attach(s.name, []byte(s.of(cleanText)))
	must(0, p.sendWith(fmt.Sprintf("See @%q", s.name), id))
	return p, w.next(), id
}

func (p *page) search(text string) api.Found {
	return must(api.SearchFiles.Call(p.ctx, p.post, api.FileQuery{Workspace: p.Workspace, Text: text}))
}

func TestFaultAFileReadsAndEditsTheSameHoweverItWasSaved(t *testing.T) {
	for what, s := range map[string]saving{
		"clean":      {cleanName, "", "\n", encoding.Nop},
		"Notepad":    {"My Notes.TXT", "\ufeff", "\r\n", encoding.Nop},
		"an old Mac": {"议事录 (1).Txt", "", "\r", encoding.Nop},
		"PowerShell": {"Заметки.TXT", "\ufeff", "\r\n", unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)},
	} {
		t.Run(what, func(t *testing.T) {
			p, r, id := s.arrives(t)
			has(t, r.Messages[0].Content, strings.TrimSpace(cleanText))
			has(t, r.said(), "(file)\n"+cleanText, id+"\">\n"+cleanText, "!UTF-8")
			for call, want := range map[string]string{
				fmt.Sprintf(`read_file {"path":%q}`, s.name):                 "1\trate = 1\n2\t東京 north",
				fmt.Sprintf(`read_attachment {"id":%q}`, id):                 "1\trate = 1\n2\t東京 north",
				`grep {"pattern":"^東京 north$","glob":"*.txt"}`:               s.name + ":2:東京 north",
				fmt.Sprintf(`search_knowledge {"query":"東京","path":%q}`, id): cleanText,
			} {
				r = r.result("%s", call)
				has(t, r.last(), want, "!UTF-8", "!\r", "!\ufeff")
			}
			r = r.result(`edit_file {"path":%q,"old_text":"1\n","new_text":"2\nmore\n"}`, s.name)
			if s.codec == encoding.Nop {
				p.holds(s.name, s.of(editedText))
			} else {
				has(t, r.last(), "error:", "not UTF-8", "unchanged")
			}
			r.say("done")
			p.until("[completed]")

			must(p.save(p.view("AGENTS.md"), editedText))
			p.holds("AGENTS.md", s.of(editedText))
			if found := p.search("東京"); len(found.Lines) != 2 || found.NotUTF8 != 0 {
				t.Errorf("the search gave %+v", found)
			}
		})
	}
}

func TestFaultAnOldEncodingIsNamedWhereverItIsRead(t *testing.T) {
	for what, codec := range map[string]encoding.Encoding{"Shift JIS": japanese.ShiftJIS, "GBK": simplifiedchinese.GBK} {
		t.Run(what, func(t *testing.T) {
			s := saving{cleanName, "", "\r\n", codec}
			p, r, id := s.arrives(t)
			if n := strings.Count(r.said(), "not UTF-8"); n != 2 {
				t.Errorf("want a note for the mention and one for the attachment in:\n%s", r.said())
			}
			for _, call := range []string{
				`read_file {"path":"notes.txt"}`, fmt.Sprintf(`read_attachment {"id":%q}`, id),
				`grep {"pattern":"東京"}`, `grep {"pattern":"north"}`,
				`search_knowledge {"query":"東京","path":"notes.txt"}`, fmt.Sprintf(`search_knowledge {"query":"north","path":%q}`, id),
				`edit_file {"path":"notes.txt","old_text":"1","new_text":"2"}`, `write_file {"path":"notes.txt","content":""}`,
			} {
				r = r.result("%s", call)
				has(t, call+" "+r.last(), "not UTF-8")
			}
			r = r.result(`grep {"pattern":"rate"}`)
			has(t, r.last(), "notes.txt:1:rate = 1", "!UTF-8")
			r.say("done")
			p.until("AGENTS.md is not UTF-8", "[completed]")

			view := p.view(cleanName)
			must(p.save(view, strings.Replace(view.Text, "1\n", "2\nmore\n", 1)))
			p.holds(cleanName, s.of(editedText))
			if found := p.search("東京"); view.Encoding == "" || found.NotUTF8 != 2 {
				t.Errorf("the view is %+v, and the search gave %+v", view, found)
			}
		})
	}
}

func TestFaultAGuessAtANameIsOwnedUpTo(t *testing.T) {
	_, p := start(t)
	p.addZip("text", "あい.txt")
	p.until("Added")
	has(t, p.text(), "!encoding")
	p.addZip("text", must(japanese.ShiftJIS.NewEncoder().String("あい.txt")))
	p.until("does not state the encoding", "éáéó.txt")
}
