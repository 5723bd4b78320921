package service

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"tabwright/resources/resourcestest"
	"tabwright/runtime/api"
	"tabwright/runtime/compact/o200k"
	"tabwright/runtime/model"
	"tabwright/runtime/store/storetest"
	"tabwright/sandbox"
	"tabwright/sandbox/sandboxtest"
)

const patience = 30 * time.Second

// must returns a call's value. The test fails on its error.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func receive[T any](t *testing.T, from <-chan T, what string) T {
	t.Helper()
	select {
	case value := <-from:
		return value
	case <-time.After(patience):
		t.Fatalf("still waiting for %s", what)
		panic("unreachable")
	}
}

// has checks for each part or, where it starts with !, for its absence.
func has(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if rest, absent := strings.CutPrefix(part, "!"); strings.Contains(text, rest) == absent {
			t.Errorf("want %q in:\n%s", part, text)
		}
	}
}

// world is one browser, and an endpoint whose every reply the test gives by hand.
type world struct {
	templateTar TemplateTar // for the tabs that open later

	t        *testing.T
	browser  *storetest.Browser
	requests chan *request
	calls    int
	folders  folders
	builtin  sandbox.Provider // in place of this machine
	models   string           // the endpoint's list
}

func newWorld(t *testing.T) *world {
	return &world{t: t, browser: storetest.NewBrowser(), requests: make(chan *request, 16)}
}

type wireMessage struct {
	Role, Content string
	CallID        string `json:"tool_call_id"`
	Calls         []struct {
		ID       string
		Function struct{ Name, Arguments string }
	} `json:"tool_calls"`
}

type request struct {
	w        *world
	raw      string
	Messages []wireMessage
	Tools    json.RawMessage
	Choice   string `json:"tool_choice"`
	usage    any    // reported with the reply
	status   chan int
	body     *io.PipeWriter
}

func (w *world) fetch(ctx context.Context, req model.HTTPRequest) (*model.HTTPResponse, error) {
	if req.Method == "GET" {
		return &model.HTTPResponse{Status: 200, Body: io.NopCloser(strings.NewReader(w.models))}, nil
	}
	reader, writer := io.Pipe()
	r := &request{w: w, raw: string(req.Body), status: make(chan int, 1), body: writer}
	if err := json.Unmarshal(req.Body, r); err != nil {
		return nil, err
	}
	context.AfterFunc(ctx, func() { writer.CloseWithError(ctx.Err()) })
	w.requests <- r
	select {
	case status := <-r.status:
		return &model.HTTPResponse{Status: status, Header: map[string]string{"content-type": "text/event-stream"}, Body: reader}, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// next returns the next request, which must pair each call with a result as real endpoints demand.
func (w *world) next() *request {
	w.t.Helper()
	r := receive(w.t, w.requests, "a request")
	var open []string
	for _, m := range append(slices.Clone(r.Messages), wireMessage{}) {
		if len(open) > 0 && open[0] == m.CallID {
			open = open[1:]
		} else if len(open) > 0 || m.Role == "tool" {
			w.t.Fatalf("unpaired calls in %s", r.raw)
		}
		for _, call := range m.Calls {
			open = append(open, call.ID)
		}
	}
	return r
}

// said returns the conversation after the system prompt, a line a message.
func (r *request) said() string {
	var lines []string
	for _, m := range r.Messages[1:] {
		lines = append(lines, m.Role+": "+m.Content)
	}
	return strings.Join(lines, "\n")
}

func (r *request) last() string { return r.Messages[len(r.Messages)-1].Content }

func (r *request) respond(status int, body string) {
	select {
	case r.status <- status:
	default:
	}
	_, _ = io.WriteString(r.body, body)
}

func (r *request) chunk(delta map[string]any, finish any) {
	choice := map[string]any{"delta": delta, "finish_reason": finish}
	chunk := must(json.Marshal(map[string]any{"choices": []any{choice}, "usage": r.usage}))
	r.respond(200, fmt.Sprintf("data: %s\n\n", chunk))
	if finish != nil {
		r.respond(200, "data: [DONE]\n\n")
		r.body.Close()
	}
}

func (r *request) stream(text string) { r.chunk(map[string]any{"content": text}, nil) }
func (r *request) say(text string)    { r.chunk(map[string]any{"content": text}, "stop") }

// call replies with calls, each a tool's name, a space and its arguments.
func (r *request) call(calls ...string) {
	var wire []any
	for i, call := range calls {
		r.w.calls++
		name, args, _ := strings.Cut(call, " ")
		wire = append(wire, map[string]any{
			"index": i, "id": fmt.Sprint("c", r.w.calls), "function": map[string]any{"name": name, "arguments": args},
		})
	}
	r.chunk(map[string]any{"tool_calls": wire}, "tool_calls")
}

// tab is one open page, which talks to its Worker as the real one does.
type tab struct {
	*world
	ctx     context.Context
	store   *storetest.Store
	handler http.Handler
	close   func()
}

func (w *world) open() *tab {
	ctx, cancel := context.WithCancel(context.Background())
	shared := w.browser.Tab()
	s := must(New(ctx, Config{
		Store: shared.Store, Locks: shared.Locks, Bus: shared.Bus, Fetch: w.fetch, Registry: "https://registry.example/",
		Tokenizer:  func(context.Context) (func(string) int, error) { return o200k.Count, nil },
		Converters: resourcestest.Converters, Template: template, TemplateTar: w.templateTar, Folders: w.folders,
		Providers: map[string]sandbox.Provider{
			api.Builtin: cmp.Or(w.builtin, sandboxtest.Provider(w.t)), api.WebContainer: sandboxtest.Provider(w.t),
		},
	}))
	tab := &tab{w, ctx, shared.Store, s.Handler(), sync.OnceFunc(func() {
		shared.Kill()
		cancel()
	})}
	w.t.Cleanup(tab.close)
	return tab
}

// start opens a first tab with an endpoint and a chat.
func start(t *testing.T) (*world, *page) { return startWithWindow(t, 0) }

func startWithWindow(t *testing.T, window int) (*world, *page) {
	w := newWorld(t)
	tab := w.open()
	endpoint := model.Endpoint{BaseURL: "http://127.0.0.1:1/v1", Key: "sk-secret", Model: "m", ContextWindow: window}
	must(api.SaveEndpoint.Call(tab.ctx, tab.post, endpoint))
	return w, tab.show("")
}

type pipeWriter struct {
	*io.PipeWriter
	status chan int
}

func (p pipeWriter) Header() http.Header { return http.Header{} }

func (p pipeWriter) WriteHeader(status int) {
	select {
	case p.status <- status:
	default:
	}
}

func (p pipeWriter) Write(data []byte) (int, error) {
	p.WriteHeader(200)
	return p.PipeWriter.Write(data)
}

func (tab *tab) post(ctx context.Context, path string, body []byte) (int, io.ReadCloser, error) {
	reader, writer := io.Pipe()
	w := pipeWriter{writer, make(chan int, 1)}
	go func() {
		tab.handler.ServeHTTP(w, must(http.NewRequestWithContext(ctx, "POST", path, bytes.NewReader(body))))
		w.WriteHeader(200)
		writer.Close()
	}()
	return <-w.status, reader, nil
}

func (tab *tab) state(what string, ready func(api.State) bool) (state api.State) {
	tab.t.Helper()
	ctx, cancel := context.WithTimeout(tab.ctx, patience)
	defer cancel()
	_ = api.WatchState.Watch(ctx, tab.post, api.None{}, func(s api.State) {
		if state = s; ready(s) {
			cancel()
		}
	})
	if !ready(state) {
		tab.t.Fatalf("still waiting for %s: %+v", what, state)
	}
	return state
}

// page is a chat on screen, drawn from its updates alone.
type page struct {
	*tab
	api.Chat
	updates chan api.Update
	items   map[string]api.Item
	order   []string
	run     api.Run
	earlier bool
}

func (tab *tab) show(id string) *page { return tab.showPages(id, 1) }

func (tab *tab) showPages(id string, pages int) *page {
	return tab.watch(api.Window{Chat: id, Pages: pages})
}

func (tab *tab) watch(window api.Window) *page {
	p := &page{tab: tab, updates: make(chan api.Update, 10_000), items: map[string]api.Item{}}
	p.Chat = must(api.OpenChat.Call(tab.ctx, tab.post, api.Ref{ID: window.Chat}))
	window.Chat = p.ID
	go func() {
		_ = api.WatchChat.Watch(tab.ctx, tab.post, window, func(u api.Update) { p.updates <- u })
	}()
	p.draw("the chat")
	return p
}

func (p *page) draw(what string) {
	p.t.Helper()
	p.apply(receive(p.t, p.updates, what+" in:\n"+p.text()))
}

func (p *page) apply(u api.Update) {
	for _, item := range u.Items {
		item.Blocks = append(p.items[item.ID].Blocks[:item.BlocksFrom:item.BlocksFrom], item.Blocks...)
		p.items[item.ID] = item
	}
	if u.Order != nil {
		p.order = *u.Order
	}
	p.run, p.earlier = u.Run, u.Earlier
}

// text is the transcript, a line an item, and then the run's state.
func (p *page) text() string {
	var text string
	for _, id := range p.order {
		item := p.items[id]
		line := item.Text + strings.Join(item.Blocks, "")
		if card := item.Tool; card != nil {
			line = card.Name + " " + card.Subject + " > " + card.Output
		}
		if item.Live {
			line += " …"
		}
		text += string(item.Kind) + ": " + strings.ReplaceAll(line, "\n", "") + "\n"
	}
	return text + "[" + string(p.run.State) + "]"
}

// until waits for the page to show each part.
func (p *page) until(parts ...string) {
	p.t.Helper()
	for slices.ContainsFunc(parts, func(part string) bool { return !strings.Contains(p.text(), part) }) {
		p.draw(fmt.Sprintf("%q", parts))
	}
}

func (p *page) ref() api.Ref { return api.Ref{ID: p.ID} }

func (p *page) trySend(text string) error {
	_, err := api.Send.Call(p.ctx, p.post, api.Message{Chat: p.ID, Text: text})
	return err
}

func (p *page) send(text string) { must(0, p.trySend(text)) }
func (p *page) stop()            { must(api.Stop.Call(p.ctx, p.post, p.ref())) }
func (p *page) resume()          { must(api.Continue.Call(p.ctx, p.post, p.ref())) }

// add imports a folder, given as path, content, path, content.
func (p *page) add(pairs ...string) {
	in, data := api.Import{Chat: p.ID, Name: "project"}, ""
	for pair := range slices.Chunk(pairs, 2) {
		in.Files = append(in.Files, sandbox.Entry{Path: pair[0], Kind: sandbox.Regular, Size: int64(len(pair[1]))})
		data += pair[1]
	}
	must(api.ImportFiles.Call(p.ctx, p.post, in, []byte(data)))
}

func (p *page) holds(path, want string) {
	p.t.Helper()
	got := "(missing)"
	if reply, err := api.RawFile.Call(p.ctx, p.post, api.FileRef{Workspace: p.Workspace, Path: path}); err == nil {
		got = string(must(io.ReadAll(reply)))
	}
	if got != want {
		p.t.Errorf("%s: got %q, want %q", path, got, want)
	}
}

func (p *page) view(path string) api.FileView {
	return must(api.ViewFile.Call(p.ctx, p.post, api.FileRef{Workspace: p.Workspace, Path: path}))
}

func (p *page) save(view api.FileView, text string) (api.FileView, error) {
	return api.SaveFile.Call(p.ctx, p.post, api.FileEdit{Chat: p.ID, Path: view.Path, Text: text, Hash: view.Hash})
}

// reload closes the tab without warning and opens the chat in a new one.
func (p *page) reload() *page {
	p.close()
	return p.open().show(p.ID)
}
