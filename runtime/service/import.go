package service

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"tabwright/runtime/agent"
	"tabwright/runtime/api"
	"tabwright/runtime/archive"
	"tabwright/runtime/journal"
	"tabwright/runtime/workspace"
	"tabwright/sandbox"
)

func (s *Service) importArchive(ctx context.Context, in api.Import, data []byte) (api.Imported, error) {
	files, err := archive.Read(in.Name, data)
	if err != nil {
		return api.Imported{}, err
	}
	caveat := ""
	if name := archive.GuessedName(data); name != "" {
		caveat = " " + fmt.Sprintf("The ZIP does not state the encoding of names such as %q. "+
			"If that is misspelt, unpack the ZIP and add the folder.", name)
	}
	return s.add(ctx, in, files, caveat)
}

func (s *Service) importFiles(ctx context.Context, in api.Import, data []byte) (api.Imported, error) {
	files, err := archive.Folder(in.Files, data)
	if err != nil {
		return api.Imported{}, err
	}
	return s.add(ctx, in, files, "")
}

// add imports files. The caveat ends what the transcript says of that.
func (s *Service) add(ctx context.Context, in api.Import, files []sandbox.File, caveat string) (api.Imported, error) {
	var names []string
	for _, file := range files {
		if file.Kind != sandbox.Dir {
			names = append(names, file.Path)
		}
	}
	return api.Imported{Files: len(names)},
		s.changeFiles(ctx, in.Chat, func(c *chat, _ *workspace.Workspace) (change, error) {
			added := change{files: files}
			c.describeAdded(&added.event, in.Name, names)
			added.event.Text += caveat
			return added, nil
		})
}

// describeAdded makes the event tell of files that came as source, or under no such name.
func (c *chat) describeAdded(event *journal.Event, source string, names []string) {
	what := fmt.Sprintf("%s (%d %s)", cmp.Or(oneLine(source, maxTitle), "files"), len(names), plural(len(names), "file"))
	if source == "" && len(names) <= maxNamed {
		what = strings.Join(names, ", ")
	}
	event.Text = "Added " + what + " to the workspace."
	// A project that is there before the first message is simply the workspace.
	if source == "" || c.log.Head().State != "" {
		event.Note = fmt.Sprintf(agent.Prompt("note-added"), what)
	}
	if c.log.Head().State != "" {
		event.Paths = names[:min(len(names), maxGuarded)]
	}
}

func plural(n int, noun string) string {
	if n == 1 {
		return noun
	}
	return noun + "s"
}
