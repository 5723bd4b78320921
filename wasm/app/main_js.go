// Command app is both the page's program and the agent's Worker.
package main

import (
	"context"
	"net/http"

	"tabwright/app"
	"tabwright/browser/assets"
	"tabwright/browser/bus"
	"tabwright/browser/convert"
	"tabwright/browser/digest"
	"tabwright/browser/fetch"
	"tabwright/browser/folder"
	"tabwright/browser/highlight"
	"tabwright/browser/idb"
	"tabwright/browser/locks"
	"tabwright/browser/mcp"
	"tabwright/browser/tokenizer"
	"tabwright/browser/workerhttp"
	"tabwright/runtime/api"
	"tabwright/runtime/markdown"
	"tabwright/runtime/model"
	"tabwright/runtime/service"
	"tabwright/runtime/snapshot"
	"tabwright/sandbox/builtin"
	"tabwright/sandbox/host/link"
	"tabwright/sandbox/launch"
	bridge "tabwright/webcontainer-bridge"
)

// defaultRegistry is set by cmd/build.
var defaultRegistry string

func main() {
	if workerhttp.InWorker() {
		workerhttp.Serve(handler(context.Background()))
	}
	launch.Serve(workerhttp.ControlPort(), map[string]launch.Launcher{
		api.Builtin: builtin.Launch, api.WebContainer: bridge.Launch,
	})
	app.Mount(workerhttp.Transport())
}

func handler(ctx context.Context) http.Handler {
	markdown.Highlight = highlight.HTML
	snapshot.Digest = digest.SHA256
	database, err := idb.Open(ctx)
	if err != nil {
		return service.Unavailable(err)
	}
	relayed := fetch.Do // until the service, which knows the relays, is there
	s, err := service.New(ctx, service.Config{
		Store: database, Locks: locks.New(), Bus: bus.New(), Fetch: fetch.Do, Registry: defaultRegistry,
		MCP: mcp.Open, ReadPage: convert.WebPage,
		Tokenizer: tokenizer.Load, Converters: convert.Converters, Folders: folder.Handles{}, Companion: link.Dial,
		TemplateTar: service.FetchTemplateTars(fetch.Gunzipped, assets.URL),
		Providers:   launch.Providers(workerhttp.ControlPort(), api.Builtin, api.WebContainer),
		Factories: factories(func(ctx context.Context, request model.HTTPRequest) (*model.HTTPResponse, error) {
			return relayed(ctx, request)
		}),
	})
	if err != nil {
		return service.Unavailable(err)
	}
	relayed = s.Fetch
	return s.Handler()
}
