package lsp

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"sync"
	"testing"

	"tabwright/runtime/api"
	"tabwright/sandbox"
)

// toyRoot needs escaping in a URI.
const toyRoot, toyURI = "/my work", "file:///my%20work/"

// A toy is a language server in this process. A line of an open file that starts with "bad" is an error, one that
// starts with "hint" is a hint, and "use X" is an error unless an open file has "def X". All else is scripted.
type toy struct {
	sandbox.Process
	output chan sandbox.Chunk

	mu      sync.Mutex
	ended   bool
	texts   map[string]string   // of the open files, by path
	answers map[string][]string // by method, each the JSON members of one answer; the last is repeated
	asked   map[string]string   // the newest parameters, by method
}

// withToy returns a client of a workspace with those files, whose every server is the one toy.
func withToy(t *testing.T, files map[string]string) (*toy, *project, Client) {
	p, client := open(t, "other")
	for name, text := range files {
		p.put(t, name, text)
	}
	y := &toy{
		output: make(chan sandbox.Chunk, 100), texts: map[string]string{},
		answers: map[string][]string{"initialize": {`"result":{}`}}, asked: map[string]string{},
	}
	y.output <- sandbox.Chunk{Data: []byte(toyRoot + "\n")}
	client.Start = func(context.Context, sandbox.Sandbox, sandbox.Command) (sandbox.Process, error) { return y, nil }
	return y, p, client
}

func (p *project) put(t *testing.T, name, text string) {
	entry := sandbox.Entry{Path: name, Kind: sandbox.Regular, Size: int64(len(text))}
	if err := p.box.Apply(t.Context(), sandbox.File{Entry: entry, Data: []byte(text)}); err != nil {
		t.Fatal(err)
	}
}

func (y *toy) script(method string, answers ...string) {
	y.mu.Lock()
	defer y.mu.Unlock()
	y.answers[method] = answers
}

func (y *toy) Output() <-chan sandbox.Chunk      { return y.output }
func (y *toy) Wait(context.Context) (int, error) { return 0, nil }

func (y *toy) Kill(context.Context) error {
	y.mu.Lock()
	defer y.mu.Unlock()
	if !y.ended {
		y.ended = true
		close(y.output)
	}
	return nil
}

func (y *toy) Write(_ context.Context, data []byte) error {
	var m message
	var params struct {
		TextDocument   struct{ URI, Text string }
		ContentChanges []struct{ Text string }
	}
	body, err := readMessage(bufio.NewReader(bytes.NewReader(data)), func([]byte) {})
	if err == nil {
		err = json.Unmarshal(body, &m)
	}
	if err == nil {
		err = json.Unmarshal(m.Params, &params)
	}
	y.mu.Lock()
	defer y.mu.Unlock()
	if err != nil || y.ended {
		return err
	}
	y.asked[m.Method] = string(m.Params)
	file, answer := strings.TrimPrefix(params.TextDocument.URI, toyURI), `"error":{"code":-32601,"message":"unknown"}`
	switch scripted := y.answers[m.Method]; {
	case len(scripted) > 0:
		answer, y.answers[m.Method] = scripted[0], scripted[min(1, len(scripted)-1):]
	case m.Method == "textDocument/didOpen":
		y.texts[file] = params.TextDocument.Text
	case m.Method == "textDocument/didChange":
		y.texts[file] = params.ContentChanges[0].Text
	case m.Method == "textDocument/didClose":
		delete(y.texts, file)
	case m.Method == "textDocument/diagnostic":
		items, _ := json.Marshal(y.diagnose(file))
		answer = fmt.Sprintf(`"result":{"items":%s}`, items)
	}
	if m.ID != nil {
		reply := fmt.Sprintf(`{"id":%s,%s}`, m.ID, answer)
		y.output <- sandbox.Chunk{Data: fmt.Appendf(nil, "Content-Length: %d\r\n\r\n%s", len(reply), reply)}
	}
	return nil
}

func (y *toy) diagnose(file string) (found []wireDiagnostic) {
	var all string
	for _, text := range y.texts {
		all += text + "\n"
	}
	for i, line := range strings.Split(y.texts[file], "\n") {
		d := wireDiagnostic{Range: wireRange{Start: api.Position{Line: i}}, Severity: 1, Source: "toy", Message: line}
		name, uses := strings.CutPrefix(line, "use ")
		if strings.HasPrefix(line, "hint") {
			d.Severity = 4
		} else if !strings.HasPrefix(line, "bad") && (!uses || strings.Contains(all, "def "+name+"\n")) {
			continue
		}
		found = append(found, d)
	}
	return found
}
