package service

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"tabwright/runtime/agent"
	"tabwright/runtime/changes"
	"tabwright/runtime/journal"
	"tabwright/runtime/store"
	"tabwright/runtime/workspace"
)

func pinnedRoot(ctx context.Context, ws *workspace.Workspace) (root string, err error) {
	err = ws.Save(ctx, func(_ int, saved string) store.Batch { root = saved; return nil })
	return root, err
}

// keepFirstRoot serves a chat whose agent has changed nothing yet. A shell does not wait long for it.
func (c *console) keepFirstRoot(ctx context.Context, ws *workspace.Workspace) {
	if c.firstRoot.Load() != nil {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, lockPatience)
	defer cancel()
	if root, err := pinnedRoot(ctx, ws); err == nil {
		c.firstRoot.Store(&root)
	}
}

// noteTerminalEdits tells the model, as a run begins, of the files that have changed since its last step
// and that no event has named. The caller may write the chat's records.
func (c *chat) noteTerminalEdits(ctx context.Context, ws *workspace.Workspace) error {
	if set, err := c.terminals(ctx); err != nil || len(set.List()) == 0 {
		return err
	}
	events, err := c.log.After(ctx, 0)
	if err != nil {
		return err
	}
	before, named := c.console.firstRoot.Load(), map[string]bool{}
	for _, e := range slices.Backward(events) {
		if e.Kind == journal.ToolEnded && e.Root != "" {
			before = &e.Root
			break
		}
		for _, path := range e.Paths {
			named[path] = true
		}
	}
	if before == nil {
		return nil
	}
	now, err := pinnedRoot(ctx, ws)
	if err != nil {
		return err
	}
	paths, err := ws.Diff(ctx, *before, now)
	paths = slices.DeleteFunc(paths, func(path string) bool { return named[path] || changes.Managed(path) != "" })
	if err != nil || len(paths) == 0 {
		return err
	}
	what := strings.Join(paths[:min(len(paths), maxNamed)], ", ")
	if len(paths) > maxNamed {
		what += ", …"
	}
	return c.log.Append(ctx, &journal.Event{
		Kind: journal.UserFiles, Paths: paths[:min(len(paths), maxGuarded)],
		Text: fmt.Sprintf("Changed outside the chat: %s.", what),
		Note: fmt.Sprintf(agent.Prompt("note-terminal"), what),
	})
}
