package main

import (
	"maps"
	"slices"

	"tabwright/sandbox/builtin/lazy"
)

// backgroundFiles are cached after the rest, so the app is ready to go offline without them.
var backgroundFiles = []string{
	"template-website.tgz", "template-node-api.tgz", "template-python.tgz",
	"sandbox-python.js", "python.wasm", "python-library.pack", // which the Python template needs
	"editor.js", "terminal.js", "tokenizer.wasm", "pdf.js", "docx.wasm", "jq.wasm",
}

// lazyFiles returns the files that are cached on first use, or when the user asks for all of them.
func lazyFiles() []string {
	names := []string{
		noticesFile,
		"guest-amd64.pack", "guest-arm64.pack",
		"pdf-cmaps.json",
		"mcp.js",
		"webpage.wasm",
	}
	for _, program := range lazy.Programs {
		names = append(names, program.Files()...)
	}
	return slices.DeleteFunc(names, func(name string) bool { return name == lazy.GoScript })
}

// caching sorts a build's URLs by when the service worker caches them.
type caching struct {
	AtOnce     []string `json:"atOnce"`
	Background []string `json:"background"`
	Lazy       []string `json:"lazy"`
}

func (d *dist) caching() caching {
	c := caching{AtOnce: []string{"./"}, Background: []string{}, Lazy: []string{}}
	for _, name := range slices.Sorted(maps.Keys(d.urls)) {
		group := &c.AtOnce
		if slices.Contains(backgroundFiles, name) {
			group = &c.Background
		} else if slices.Contains(lazyFiles(), name) {
			group = &c.Lazy
		}
		*group = append(*group, d.urls[name])
	}
	return c
}
