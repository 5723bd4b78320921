package service

import (
	"bytes"
	"context"
	"encoding/hex"
	"errors"

	"tabwright/runtime/api"
	"tabwright/runtime/store"
	"tabwright/runtime/textfile"
	"tabwright/sandbox"
)

// maxViewed is the largest file that the files pane shows as text, in bytes.
const maxViewed = 2 << 20

// maxDumped is how much of any other file it shows in hexadecimal.
const maxDumped = 4 << 10

func (s *Service) watchWorkspace(ctx context.Context, ref api.Ref, send func(api.Workspace) error) error {
	ws, err := s.workspaces.Get(ctx, ref.ID)
	if err != nil {
		return err
	}
	defer ws.Watch()()
	return follow(ctx, &s.filesChanged, whenDifferent(ws.Status, send))
}

func (s *Service) setProvider(ctx context.Context, choice api.ProviderChoice) error {
	ws, err := s.workspaces.Get(ctx, choice.Workspace)
	if err != nil {
		return err
	}
	return ws.SetProvider(ctx, choice.Provider)
}

func (s *Service) listFiles(ctx context.Context, ref api.FileRef) ([]sandbox.Entry, error) {
	ws, err := s.workspaces.Get(ctx, ref.Workspace)
	if err != nil {
		return nil, err
	}
	return ws.List(ctx, ref.Path)
}

func (s *Service) rawFile(ctx context.Context, ref api.FileRef) ([]byte, error) {
	ws, err := s.workspaces.Get(ctx, ref.Workspace)
	if err != nil {
		return nil, err
	}
	file, err := ws.Read(ctx, ref.Path)
	return file.Data, err
}

func (s *Service) viewFile(ctx context.Context, ref api.FileRef) (api.FileView, error) {
	data, err := s.rawFile(ctx, ref)
	return fileView(ref.Path, data), err
}

func fileView(path string, data []byte) api.FileView {
	view := api.FileView{Path: path, Size: int64(len(data)), Hash: textfile.Hash(data)}
	if len(data) > maxViewed {
		view.Opaque = "This file is not shown as text: it is larger than 2 MiB."
	} else if doc, err := textfile.Decode(data); err != nil {
		view.Opaque = "This file is not shown as text: " + err.Error() + "."
	} else {
		view.Text, view.Encoding = doc.Text, doc.Encoding
	}
	if view.Opaque != "" {
		view.Dump = hex.Dump(data[:min(len(data), maxDumped)])
	}
	return view
}

func (s *Service) exportZip(ctx context.Context, ref api.Ref) ([]byte, error) {
	var zip bytes.Buffer
	ws, err := s.workspaces.Get(ctx, ref.ID)
	if err == nil {
		err = ws.Export(ctx, &zip)
	}
	if errors.Is(err, store.ErrFailed) {
		return s.salvage(ctx, ref.ID)
	}
	return zip.Bytes(), err
}
