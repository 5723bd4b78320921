package service

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/http"
	"path"
	"strings"
	"unicode"

	"tabwright/runtime/agent"
	"tabwright/runtime/api"
	"tabwright/runtime/archive"
	"tabwright/runtime/journal"
	"tabwright/runtime/snapshot"
	"tabwright/runtime/workspace"
	"tabwright/sandbox"
)

// maxGuarded is how many files one event can make the model read before it changes them.
const maxGuarded = 1000

func (s *Service) workbenchRoutes(r routes) {
	route(r, api.ListTree, s.listTree)
	command(r, api.ChangeFile, s.organize)
	route(r, api.FindFiles, s.findFiles)
	route(r, api.SearchFiles, s.searchFiles)
	download(r, api.ExportFolder, s.exportFolder)
	s.terminalRoutes(r)
}

func (s *Service) organize(ctx context.Context, in api.FileChange) error {
	return s.changeFiles(ctx, in.Chat, func(_ *chat, ws *workspace.Workspace) (planned change, err error) {
		// A command may have made or removed something a moment ago.
		if err := ws.Save(ctx, nil); err != nil {
			return planned, err
		}
		if unsaved := ws.Status().Unsaved; in.Action == api.MoveFile && unsaved != "" {
			return planned, refuse(http.StatusConflict, "Nothing is moved while some files are not saved: %s", unsaved)
		}
		err = ws.View(ctx, func(source snapshot.Source) error {
			planned, err = plan(ctx, source, in)
			return err
		})
		for _, file := range planned.files {
			if len(file.Data) > 0 && len(planned.event.Paths) < maxGuarded {
				planned.event.Paths = append(planned.event.Paths, file.Path)
			}
		}
		return planned, err
	})
}

func plan(ctx context.Context, source snapshot.Source, in api.FileChange) (change, error) {
	one := func(kind sandbox.Kind, text, note string) change {
		return change{
			files: []sandbox.File{{Entry: sandbox.Entry{Path: in.Path, Kind: kind}}},
			event: journal.Event{Text: text, Note: fmt.Sprintf(agent.Prompt(note), in.Path)},
		}
	}
	switch in.Action {
	case api.CreateFile, api.CreateFolder:
		kind := sandbox.Regular
		if in.Action == api.CreateFolder {
			kind = sandbox.Dir
		}
		return one(kind, fmt.Sprintf("You created %s.", in.Path), "note-created"), vacant(ctx, source, in.Path, "")
	case api.DeleteFile:
		text := fmt.Sprintf("You deleted %s.", in.Path)
		return one(sandbox.Missing, text, "note-deleted"), snapshot.CheckPath(in.Path)
	case api.MoveFile:
		files, err := moved(ctx, source, in.Path, in.To)
		return change{files: files, event: journal.Event{
			Text: fmt.Sprintf("You moved %s to %s.", in.Path, in.To),
			Note: fmt.Sprintf(agent.Prompt("note-moved"), in.Path, in.To),
		}}, err
	}
	return change{}, fmt.Errorf("%q is nothing that can be done to a file", in.Action)
}

// vacant refuses a path at which nothing can be made without replacing something. On many disks that
// includes a name in other letter case, unless it is that of what is leaving.
func vacant(ctx context.Context, source snapshot.Source, name, leaving string) error {
	if err := snapshot.CheckPath(name); err != nil {
		return err
	} else if strings.ContainsFunc(name, unicode.IsControl) {
		return errors.New("a name cannot hold a control character")
	} else if sandbox.InBuildCache(name) {
		return refuse(http.StatusBadRequest, "%s would be in a build cache, which is not saved.", name)
	}
	parts := strings.Split(name, "/")
	for i := range len(parts) - 1 {
		parent := path.Join(parts[:i+1]...)
		entries, err := source.Stat(ctx, parent)
		if err != nil || entries[0].Kind == sandbox.Missing {
			return err
		} else if entries[0].Kind != sandbox.Dir {
			return refuse(http.StatusConflict, "%s is a file, so nothing can be inside it.", parent)
		}
	}
	siblings, err := source.List(ctx, path.Dir(name))
	for _, sibling := range siblings {
		if strings.EqualFold(path.Base(sibling.Path), path.Base(name)) && (sibling.Path != leaving || name == leaving) {
			return refuse(http.StatusConflict, "%s exists already. Choose another name.", sibling.Path)
		}
	}
	return err
}

// moved returns what Apply needs to move a file, a link or a folder.
func moved(ctx context.Context, source snapshot.Source, from, to string) ([]sandbox.File, error) {
	if err := errors.Join(snapshot.CheckPath(from), vacant(ctx, source, to, from)); err != nil {
		return nil, err
	}
	top, err := source.Read(ctx, from)
	if err != nil {
		return nil, err
	} else if top[0].Kind == sandbox.Missing {
		return nil, refuse(http.StatusNotFound, "%s is no longer there.", from)
	}
	// Links can give one folder two paths.
	ends, err := source.Stat(ctx, from, to)
	if top[0].Kind == sandbox.Dir && (err != nil || strings.HasPrefix(ends[1].Path, ends[0].Path+"/")) {
		return nil, refuse(http.StatusBadRequest, "%s cannot be moved into itself.", from)
	}
	top[0].Path = to
	files, size := []sandbox.File{{Entry: sandbox.Entry{Path: from}}, top[0]}, 0
	if top[0].Kind != sandbox.Dir {
		return files, nil
	}
	err = snapshot.Walk(ctx, below{source, from}, func(file sandbox.File) error {
		file.Path = to + "/" + file.Path
		if files, size = append(files, file), size+len(file.Data); size > api.MaxImportSize {
			return refuse(http.StatusRequestEntityTooLarge, "%s holds more than 512 MiB. Move it in a terminal.", from)
		} else if sandbox.InBuildCache(file.Path) {
			return refuse(http.StatusBadRequest, "%s would be in a build cache, which is not saved.", file.Path)
		}
		return nil
	})
	return files, err
}

// below is a folder as a source of its own, for a walk.
type below struct {
	snapshot.Source
	folder string
}

func (b below) inside(paths []string) (joined []string) {
	for _, name := range paths {
		joined = append(joined, path.Join(b.folder, name))
	}
	return joined
}

func (b below) List(ctx context.Context, dirs ...string) ([]sandbox.Entry, error) {
	entries, err := b.Source.List(ctx, b.inside(dirs)...)
	for i := range entries {
		entries[i].Path = strings.TrimPrefix(entries[i].Path, b.folder+"/")
	}
	return entries, err
}

func (b below) Read(ctx context.Context, paths ...string) ([]sandbox.File, error) {
	files, err := b.Source.Read(ctx, b.inside(paths)...)
	for i := range files {
		files[i].Path = paths[i]
	}
	return files, err
}

func (s *Service) exportFolder(ctx context.Context, ref api.FileRef) ([]byte, error) {
	ws, err := s.workspaces.Get(ctx, ref.Workspace)
	if err != nil {
		return nil, err
	}
	var zip bytes.Buffer
	err = ws.View(ctx, func(source snapshot.Source) error {
		return archive.Write(&zip, func(add func(sandbox.File) error) error {
			return snapshot.Walk(ctx, below{source, ref.Path}, add)
		})
	})
	return zip.Bytes(), err
}
