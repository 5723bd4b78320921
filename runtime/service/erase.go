package service

import (
	"context"

	"tabwright/runtime/api"
	"tabwright/runtime/journal"
	"tabwright/runtime/store"
)

// deleteChat takes the workspace along, unless it has a name or another chat.
func (s *Service) deleteChat(ctx context.Context, ref api.Ref) error {
	return s.arranging(ctx, func() error {
		c, err := s.chat(ref.ID)
		if err != nil {
			return err
		}
		workspace := c.stored().Workspace
		if _, named := s.nameOf(workspace); named || len(s.chatsIn(workspace)) > 1 {
			workspace = ""
		}
		return s.erase(ctx, []*chat{c}, workspace)
	})
}

func (s *Service) deleteWorkspace(ctx context.Context, ref api.Ref) error {
	return s.arranging(ctx, func() error { return s.erase(ctx, s.chatsIn(ref.ID), ref.ID) })
}

// erase stops chats and removes them, in one transaction with a workspace if one is given.
// The caller is within arranging.
func (s *Service) erase(ctx context.Context, chats []*chat, workspace string) error {
	var erase store.Batch
	for _, c := range chats {
		s.Bus.Publish(store.Notice{Topic: topicStop, ID: c.id})
		c.stop()
		erase = append(append(erase, journal.Erase(c.id)...), store.Delete(store.Chats, c.id), s.shelf(c.id).Erase())
	}
	return holding(ctx, chats, func() (err error) {
		if workspace == "" {
			err = s.Store.Commit(ctx, erase)
		} else {
			erase = append(erase, forgetHosts(workspace), forgetSites(workspace), forgetApprovals(workspace))
			erase = append(erase, store.Delete(store.Settings, namePrefix+workspace))
			err = s.workspaces.Delete(ctx, workspace, erase)
		}
		if err != nil {
			return err
		}
		for _, c := range chats {
			s.forget(c)
			c.publish()
		}
		if workspace == "" {
			return nil
		}
		if named, _ := s.nameOf(workspace); named.Folder != "" {
			s.forgetFolder(named.Folder)
		}
		go func() { s.warn(s.workspaces.Collect(s.ctx)) }()
		return s.namesChanged(ctx)
	})
}
