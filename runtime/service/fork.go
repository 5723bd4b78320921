package service

import (
	"context"
	"net/http"
	"slices"
	"strings"

	"tabwright/runtime/api"
	"tabwright/runtime/journal"
	"tabwright/runtime/store"
	"tabwright/runtime/view"
)

func (s *Service) forkChat(ctx context.Context, fork api.Fork) (chat api.Chat, err error) {
	err = s.arranging(ctx, func() error {
		c, err := s.chat(fork.Chat)
		if err != nil {
			return err
		}
		defer c.rest()
		events, point, err := c.upTo(ctx, fork.Seq)
		if err != nil {
			return err
		}
		id, record := newID(), c.stored()
		if title := oneLine(fork.Title, maxTitle); title != "" {
			record.Title = title
		}
		if len(events) == 0 {
			record.Title = "" // its own first message gives it one
		}
		batch, err := c.log.Copy(ctx, id, events)
		if err != nil {
			return err
		}
		attached, err := s.Store.Scan(ctx, store.Resources, store.Prefix(c.id+"/"))
		if err != nil {
			return err
		}
		for _, r := range slices.DeleteFunc(attached, isScrollback) {
			batch = append(batch, store.Put(store.Resources, id+strings.TrimPrefix(r.Key, c.id), r.Value))
		}
		if !fork.Share {
			seed, err := s.seedOf(ctx, record.Workspace)
			if err != nil {
				return err
			}
			if seed.Kept = journal.Roots(events); point.Root != api.Now {
				seed.Root = point.Root
			}
			record.Workspace = newID()
			batch = append(batch, seed.Plant(record.Workspace)...)
		}
		chat, err = s.addChat(ctx, id, record, batch)
		return err
	})
	return chat, err
}

// upTo returns a point of the chat's timeline, and the events that lead to it.
func (c *chat) upTo(ctx context.Context, seq int) ([]*journal.Event, view.Point, error) {
	var timeline view.Timeline
	events, err := c.log.After(ctx, 0)
	for _, e := range events {
		timeline.Apply(e)
	}
	point, found := timeline.Find(seq)
	if err == nil && !found {
		err = refuse(http.StatusNotFound, "This chat has no such point.")
	}
	return events[:point.Last], point, err
}
