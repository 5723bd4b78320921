package service

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode"

	"tabwright/resources"
	"tabwright/runtime/agent"
	"tabwright/runtime/api"
	"tabwright/runtime/changes"
	"tabwright/runtime/snapshot"
	"tabwright/runtime/textfile"
	"tabwright/runtime/tools"
	"tabwright/runtime/workspace"
	"tabwright/sandbox"
)

const (
	maxOffered   = 8
	maxMentioned = 50
	// maxQuoted is how much of the mentioned files goes out with one message, in bytes. The model reads the rest.
	maxQuoted = 6 << 10
)

func (s *Service) findPaths(ctx context.Context, ref api.FileRef) (found []string, err error) {
	ws, err := s.workspaces.Get(ctx, ref.Workspace)
	if err != nil {
		return nil, err
	}
	wanted, ranks := strings.ToLower(ref.Path), map[string]int{}
	err = ws.Inspect(ctx, func(trees workspace.Trees) error {
		trees.Head.Each(func(e sandbox.Entry) bool {
			if changes.Managed(path.Base(e.Path)) != "" {
				return false
			}
			if e.Kind == sandbox.Dir {
				e.Path += "/"
			}
			if rank, fits := rankPath(strings.ToLower(e.Path), wanted); fits {
				found, ranks[e.Path] = append(found, e.Path), rank
			}
			return true
		})
		return nil
	})
	slices.SortFunc(found, func(a, b string) int {
		return cmp.Or(ranks[a]-ranks[b], len(a)-len(b), strings.Compare(a, b))
	})
	return found[:min(len(found), maxOffered)], err
}

// rankPath puts first a name that starts with what is wanted, and last a path that only has its letters in order.
func rankPath(name, wanted string) (rank int, fits bool) {
	switch base := path.Base(name); {
	case strings.HasPrefix(base, wanted):
		return 0, true
	case strings.Contains(base, wanted):
		return 1, true
	case strings.Contains(name, wanted):
		return 2, true
	}
	for _, char := range wanted {
		if _, name, fits = strings.Cut(name, string(char)); !fits {
			break
		}
	}
	return 3, fits
}

// mentioned returns what the model is told of the paths that a message mentions. A word that names none is only a word.
func mentioned(ctx context.Context, ws *workspace.Workspace, text string) string {
	words := api.Mentions(text)
	if len(words) == 0 {
		return ""
	}
	var note strings.Builder
	room, seen := int64(maxQuoted), map[string]bool{}
	_ = ws.View(ctx, func(files snapshot.Source) error { // the message goes without, and the model reads them itself
		for _, word := range words[:min(len(words), maxMentioned)] {
			e := entryNamed(ctx, files, word)
			if e.Kind == sandbox.Missing || seen[e.Path] {
				continue
			}
			seen[e.Path] = true
			fmt.Fprintf(&note, "== %q (%s)\n", e.Path, e.Kind)
			// A secret is read through a tool, which asks the user.
			if e.Kind != sandbox.Regular || e.Size > room || tools.Secret(e.Path) || tools.Secret(word) {
				continue
			}
			if read, err := files.Read(ctx, e.Path); err == nil && len(read) == 1 {
				content, notText := textfile.Read(read[0].Data)
				if notText == nil && resources.Garbled(read[0].Data) {
					note.WriteString("[" + resources.GarbledNote + "]\n")
				}
				note.WriteString(strings.TrimSuffix(content, "\n") + "\n")
				room -= e.Size
			}
		}
		return nil
	})
	if note.Len() == 0 {
		return ""
	}
	return fmt.Sprintf(agent.Prompt("note-mentioned"), note.String())
}

// entryNamed finds what a word names, with or without the punctuation at its end.
func entryNamed(ctx context.Context, files snapshot.Source, word string) sandbox.Entry {
	for _, name := range []string{word, strings.TrimRightFunc(word, unicode.IsPunct)} {
		entries, err := files.Stat(ctx, path.Clean(name))
		if err == nil && len(entries) == 1 && entries[0].Kind != sandbox.Missing && entries[0].Path != "." {
			return entries[0]
		}
	}
	return sandbox.Entry{}
}
