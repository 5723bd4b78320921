package service

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"slices"

	"tabwright/runtime/agent"
	"tabwright/runtime/api"
	"tabwright/runtime/journal"
	"tabwright/runtime/textfile"
	"tabwright/runtime/view"
	"tabwright/runtime/workspace"
	"tabwright/sandbox"
)

// maxNamed is how many added files a note to the model names one by one.
const maxNamed = 20

// change is something that the user does to a chat's files.
type change struct {
	files []sandbox.File
	// event tells the transcript and the model. Its kind is filled in.
	event journal.Event
	// stream, if set, gives the files, and then completes the event.
	stream func(add func(sandbox.File) error, event *journal.Event) error
}

// changeFiles stores the change that plan makes, in one transaction with its event.
func (s *Service) changeFiles(
	ctx context.Context, id string, plan func(*chat, *workspace.Workspace) (change, error),
) error {
	c, err := s.chat(id)
	if err != nil {
		return err
	}
	ws, err := c.workspace(ctx)
	if err != nil {
		return err
	}
	return c.exclusively(ctx, func() error {
		planned, err := plan(c, ws)
		if err != nil {
			return err
		}
		planned.event.Kind = journal.UserFiles
		// An editor saves at every pause, and one event says it all.
		last, err := c.log.After(ctx, max(c.log.Head().Events-1, 0))
		if err != nil {
			return err
		}
		if c.current() == nil && len(last) == 1 && len(last[0].Paths) == 1 && last[0].Note == planned.event.Note &&
			slices.Equal(last[0].Paths, planned.event.Paths) {
			return ws.Write(ctx, planned.files, nil)
		}
		return c.writeFiles(ctx, ws, planned)
	})
}

// unchanged returns a file, provided that it still has that hash.
func unchanged(ctx context.Context, ws *workspace.Workspace, path, hash string) (sandbox.File, error) {
	// A command may have written it a moment ago.
	if err := ws.Save(ctx, nil); err != nil {
		return sandbox.File{}, err
	}
	file, err := ws.Read(ctx, path)
	if errors.Is(err, fs.ErrNotExist) || err == nil && textfile.Hash(file.Data) != hash {
		return file, refuse(http.StatusConflict, "%s has changed in the meantime, and was left as it is.", path)
	}
	return file, err
}

func (s *Service) saveFile(ctx context.Context, edit api.FileEdit) (saved api.FileView, err error) {
	err = s.changeFiles(ctx, edit.Chat, func(_ *chat, ws *workspace.Workspace) (change, error) {
		file, err := unchanged(ctx, ws, edit.Path, edit.Hash)
		if err != nil {
			return change{}, err
		}
		doc, err := textfile.Decode(file.Data)
		if err != nil {
			return change{}, fmt.Errorf("%s cannot be edited: %w", edit.Path, err)
		}
		if file.Data, err = doc.Rewrite(edit.Text); err != nil {
			return change{}, err
		}
		file.Size, saved = int64(len(file.Data)), fileView(edit.Path, file.Data)
		return oneFile(file, "You edited %s.", "note-edited"), nil
	})
	return saved, err
}

func oneFile(file sandbox.File, notice, note string) change {
	return change{files: []sandbox.File{file}, event: journal.Event{
		Text: fmt.Sprintf(notice, file.Path), Note: fmt.Sprintf(agent.Prompt(note), file.Path), Paths: []string{file.Path},
	}}
}

func (s *Service) undoEdit(ctx context.Context, ref api.ItemRef) error {
	return s.changeFiles(ctx, ref.Chat, func(c *chat, ws *workspace.Workspace) (change, error) {
		events, err := c.log.After(ctx, 0)
		if err != nil {
			return change{}, err
		}
		find := func(kind journal.Kind) int {
			return slices.IndexFunc(events, func(e *journal.Event) bool {
				return e.Kind == kind && e.Call == view.CallOf(ref.Item)
			})
		}
		started, ended := find(journal.ToolStarted), find(journal.ToolEnded)
		if started < 0 || ended < 0 || events[ended].Result.File == nil {
			return change{}, refuse(http.StatusNotFound, "That step wrote no file.")
		}
		written := events[ended].Result.File
		if _, err := unchanged(ctx, ws, written.Path, written.Hash); err != nil {
			return change{}, err
		}
		before, err := ws.ReadAt(ctx, events[started].Root, written.Path)
		if errors.Is(err, fs.ErrNotExist) {
			before, err = sandbox.File{Entry: sandbox.Entry{Path: written.Path, Kind: sandbox.Missing}}, nil
		}
		return oneFile(before, "You undid the change to %s.", "note-undone"), err
	})
}
