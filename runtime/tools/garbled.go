package tools

import (
	"context"
	"strings"
	"unicode/utf8"

	"tabwright/resources"
	"tabwright/runtime/textfile"
	"tabwright/sandbox"
	"tabwright/sandbox/gateway"
)

// garbledFiles gathers the files of a search that are not UTF-8.
type garbledFiles struct {
	query string
	names []string
}

func (g *garbledFiles) add(name string, garbled bool) {
	if garbled {
		g.names = append(g.names, name)
	}
}

// note names them if they bear on what was found: a match may have been missed, or one shows their bytes.
func (g *garbledFiles) note(found string) string {
	if len(g.names) == 0 || textfile.IsASCII(g.query) && !strings.ContainsRune(found, utf8.RuneError) {
		return ""
	}
	return "not UTF-8, so only their ASCII is read: " + clip(strings.Join(g.names, ", "), 500)
}

// noting is a source that adds the text files which are read from it.
type noting struct {
	gateway.Source
	garbled *garbledFiles
}

func (n noting) Read(ctx context.Context, paths ...string) ([]sandbox.File, error) {
	files, err := n.Source.Read(ctx, paths...)
	for _, file := range files {
		if !utf8.Valid(file.Data) {
			kind, _ := resources.Sniff(file.Data)
			n.garbled.add(file.Path, kind == resources.Text && resources.Garbled(file.Data))
		}
	}
	return files, err
}
