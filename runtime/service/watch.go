package service

import (
	"context"

	"tabwright/runtime/agent"
	"tabwright/runtime/api"
	"tabwright/runtime/journal"
	"tabwright/runtime/view"
)

// childEvents is how much of a subagent's journal is shown.
const childEvents = 250

func (s *Service) watchChat(ctx context.Context, window api.Window, send func(api.Update) error) error {
	c, err := s.chat(window.Chat)
	if err != nil {
		return err
	}
	defer c.watch()()
	if window.Child == "" {
		go c.serveWebsite(ctx)
	}
	log, span := c.log, view.Pages(window.Pages)
	if window.Child != "" {
		if log, err = c.log.Child(ctx, window.Child, nil); err != nil {
			return err
		}
		span = childEvents
	}
	if err := log.Refresh(ctx); err != nil {
		return err
	}
	transcript := view.New(log.Head().Events, span)
	return followAt(ctx, runPace, &c.changed, func() error {
		if _, err := s.chat(c.id); err != nil {
			return err
		}
		// The head comes before the events, so that a run is never shown as ended before its last reply is.
		live, run, err := c.standing(ctx, log, window.Child)
		if err != nil {
			return err
		}
		events, err := log.After(ctx, transcript.Seq)
		if err != nil {
			return err
		}
		for _, e := range events {
			transcript.Apply(e)
		}
		if update := transcript.Update(live, run); update != nil {
			return send(*update)
		}
		return nil
	})
}

// standing returns the step under way and the newest run of the chat, or of the subagent whose journal log is.
func (c *chat) standing(ctx context.Context, log *journal.Log, child string) (live agent.Live, run api.Run, err error) {
	var budgets []api.Budget
	var capLeft *api.Cap
	if r := c.current(); r != nil && child == "" {
		live, budgets, capLeft = r.Live(), r.Budgets(), r.CapLeft()
	} else if r != nil && r.Child(child) != nil {
		live = r.Child(child).Live()
	}
	head := c.head()
	if child != "" {
		err = log.Refresh(ctx)
		head = log.Head()
	}
	head.Board.Budgets, head.Board.Cap, head.Board.Tasks = budgets, capLeft, withProgress(head.Board.Tasks, live)
	run = api.Run{State: head.State, Activity: live.Activity, Failure: head.Failure, Plan: head.Plan, Board: head.Board}
	return live, run, err
}
