package service

import (
	"context"
	"encoding/json"
	"maps"
	"net/http"
	"slices"
	"strings"
	"time"

	"tabwright/runtime/api"
	"tabwright/runtime/journal"
	"tabwright/runtime/snapshot"
	"tabwright/runtime/store"
	"tabwright/runtime/workspace"
)

const (
	// A workspace's name is a record of the settings table, under namePrefix and its ID.
	namePrefix = "workspace/"
	// membersLock is held by whoever changes which chats a workspace has, or whether it outlasts them.
	// It is taken after resetLock, and before a chat's or a workspace's.
	membersLock = "members"
)

func namedIn(records []store.Record) (named []api.NamedWorkspace) {
	for _, record := range records {
		var w api.NamedWorkspace
		if id, ok := strings.CutPrefix(record.Key, namePrefix); ok {
			_ = json.Unmarshal(record.Value, &w) // without its name it still outlasts its chats
			w.ID = id
			named = append(named, w)
		}
	}
	return named
}

func (s *Service) nameOf(id string) (api.NamedWorkspace, bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if i := slices.IndexFunc(s.named, func(w api.NamedWorkspace) bool { return w.ID == id }); i >= 0 {
		return s.named[i], true
	}
	return api.NamedWorkspace{ID: id}, false
}

// arranging calls fn while no tab adds a chat to a workspace or takes one away, and with this tab up to date on both.
func (s *Service) arranging(ctx context.Context, fn func() error) error {
	unshare, err := s.Locks.RLock(ctx, resetLock)
	if err != nil {
		return err
	}
	defer unshare()
	release, err := s.Locks.Lock(ctx, membersLock)
	if err != nil {
		return err
	}
	defer release()
	if err := s.loadSettings(ctx); err != nil {
		return err
	}
	if err := s.loadChats(ctx, ""); err != nil {
		return err
	}
	return fn()
}

// namesChanged follows a commit that has changed the settings table.
func (s *Service) namesChanged(ctx context.Context) error {
	s.Bus.Publish(store.Notice{Topic: topicSettings})
	return s.loadSettings(ctx)
}

func (s *Service) listWorkspaces(ctx context.Context, _ api.None) (list []api.WorkspaceInfo, err error) {
	err = s.workspaces.Steady(ctx, func() error {
		seeds, err := s.workspaces.Seeds(ctx)
		var known snapshot.Tree
		for _, id := range slices.Sorted(maps.Keys(seeds)) {
			tree, damage := snapshot.Load(ctx, s.Store, seeds[id].Root, known)
			list, known = append(list, api.WorkspaceInfo{
				ID: id, Files: tree.Files(), Size: tree.Size(), Damaged: damage != nil || seeds[id].Provider == "",
			}), tree
		}
		return err
	})
	return list, err
}

func checkName(name string) (string, error) {
	if name = oneLine(name, maxTitle); name == "" {
		return "", refuse(http.StatusBadRequest, "A workspace's name cannot be empty.")
	}
	return name, nil
}

func putName(w api.NamedWorkspace) store.Op {
	return journal.PutJSON(store.Settings, namePrefix+w.ID, w)
}

// addChat stores a chat in one transaction with the batch, which holds its journal if it has one.
func (s *Service) addChat(ctx context.Context, id string, record chatRecord, with store.Batch) (api.Chat, error) {
	record.Created = time.Now().UnixMilli()
	if err := s.Store.Commit(ctx, append(with, journal.PutJSON(store.Chats, id, record))); err != nil {
		return api.Chat{}, err
	}
	if err := s.loadChats(ctx, id); err != nil {
		return api.Chat{}, err
	}
	c, err := s.chat(id)
	if err != nil {
		return api.Chat{}, err
	}
	c.publish()
	return c.summary(), nil
}

// seedOf returns the start of a copy of a workspace's present files. The caller is within arranging,
// so the original, which keeps those files, stays.
func (s *Service) seedOf(ctx context.Context, id string) (workspace.Seed, error) {
	ws, err := s.workspaces.Get(ctx, id)
	if err != nil {
		return workspace.Seed{}, err
	}
	root, err := present(ctx, ws)
	status := ws.Status()
	// The revision is past all that a copied journal tells of, so no check made on the original counts for the copy.
	return workspace.Seed{Provider: status.Provider, Root: root, Revision: status.Revision + 1}, err
}

func (s *Service) newWorkspace(ctx context.Context, w api.NamedWorkspace) (chat api.Chat, err error) {
	if w.Name, err = checkName(w.Name); err != nil {
		return chat, err
	}
	err = s.arranging(ctx, func() (err error) {
		var seed workspace.Seed
		if w.ID != "" {
			if seed, err = s.seedOf(ctx, w.ID); err != nil {
				return err
			}
		}
		w.ID = newID()
		record := chatRecord{Workspace: w.ID, Mode: api.ModeAgent}
		if chat, err = s.addChat(ctx, newID(), record, append(seed.Plant(w.ID), putName(w))); err != nil {
			return err
		}
		return s.namesChanged(ctx)
	})
	return chat, err
}

func (s *Service) joinWorkspace(ctx context.Context, ref api.Ref) (chat api.Chat, err error) {
	err = s.arranging(ctx, func() error {
		if _, err := s.workspaces.Get(ctx, ref.ID); err != nil {
			return err
		}
		chat, err = s.addChat(ctx, newID(), chatRecord{Workspace: ref.ID, Mode: api.ModeAgent}, nil)
		return err
	})
	return chat, err
}

func (s *Service) renameWorkspace(ctx context.Context, renamed api.NamedWorkspace) error {
	return s.arranging(ctx, func() (err error) {
		w, _ := s.nameOf(renamed.ID)
		if w.Name, err = checkName(renamed.Name); err != nil {
			return err
		}
		if _, err := s.workspaces.Get(ctx, w.ID); err != nil {
			return err
		}
		if err := s.Store.Commit(ctx, store.Batch{putName(w)}); err != nil {
			return err
		}
		return s.namesChanged(ctx)
	})
}
