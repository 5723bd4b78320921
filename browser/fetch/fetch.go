//go:build js

// Package fetch sends HTTP requests with the browser's fetch, which spares the build net/http's client.
package fetch

import (
	"context"
	"io"
	"strings"
	"syscall/js"

	"tabwright/browser/jsx"
	"tabwright/runtime/model"
)

// Do is a model.Fetch. It sends no cookies and no referrer, and bypasses the HTTP cache unless asked.
func Do(ctx context.Context, req model.HTTPRequest) (*model.HTTPResponse, error) {
	controller := js.Global().Get("AbortController").New()
	header := map[string]any{}
	for name, value := range req.Header {
		header[name] = value
	}
	options := map[string]any{
		"method": req.Method, "headers": header, "signal": controller.Get("signal"),
		"credentials": "omit", "referrerPolicy": "no-referrer", "cache": "no-store",
	}
	if req.Body != nil {
		options["body"] = jsx.Uint8Array(req.Body)
	}
	if req.Opaque {
		options["mode"] = "no-cors"
	}
	if req.KeepHost {
		options["redirect"] = "manual"
	}
	// No cache keeps the answer to a POST, and Chromium would send a new preflight before each one that says no-store.
	if req.Cached || req.Method == "POST" {
		options["cache"] = "default"
	}
	release := context.AfterFunc(ctx, func() { controller.Call("abort") })
	reply, err := jsx.Await(ctx, js.Global().Call("fetch", req.URL, options))
	if err != nil {
		if ctx.Err() == nil {
			release()
			if !js.Global().Get("navigator").Get("onLine").Bool() {
				err = model.ErrOffline
			}
		}
		return nil, err
	}
	response := &model.HTTPResponse{Status: reply.Get("status").Int(), Header: map[string]string{}}
	if reply.Get("redirected").Bool() {
		response.RedirectedTo = reply.Get("url").String()
	}
	pairs := js.Global().Get("Array").Call("from", reply.Get("headers"))
	for i := range pairs.Length() {
		response.Header[pairs.Index(i).Index(0).String()] = pairs.Index(i).Index(1).String()
	}
	content := io.NopCloser(strings.NewReader(""))
	if stream := reply.Get("body"); stream.Truthy() {
		content = jsx.NewReader(ctx, stream)
	}
	response.Body = body{content, release}
	return response, nil
}

type body struct {
	io.ReadCloser
	release func() bool
}

func (b body) Close() error {
	b.release()
	return b.ReadCloser.Close()
}
