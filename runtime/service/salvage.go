package service

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"tabwright/runtime/journal"
)

// maxNamedLost is how many lost paths a warning names.
const maxNamedLost = 10

// salvage exports what can be read of a workspace whose storage fails, and tells the user what that lacks.
func (s *Service) salvage(ctx context.Context, workspace string) ([]byte, error) {
	var zip bytes.Buffer
	result, err := s.workspaces.Salvage(ctx, workspace, s.journaledRoots(ctx, workspace), &zip)
	if err != nil {
		return nil, err
	}
	var shortfall error
	if result.Earlier {
		shortfall = errors.New(
			"the newest saved copy is damaged, so the export has the files of the latest step that can be read")
	}
	if lost := result.Lost; len(lost) > 0 {
		if len(lost) > maxNamedLost {
			lost = append(lost[:maxNamedLost], fmt.Sprint("+", len(lost)-maxNamedLost))
		}
		shortfall = errors.Join(shortfall,
			fmt.Errorf("the export has all but these, whose saved copy is damaged: %s", strings.Join(lost, ", ")))
	}
	s.warn(shortfall)
	return zip.Bytes(), nil
}

// journaledRoots lists the snapshots that the workspace's chats have recorded, the newest first.
func (s *Service) journaledRoots(ctx context.Context, workspace string) (roots []string) {
	var events []*journal.Event
	for _, c := range s.newestFirst() {
		if c.stored().Workspace != workspace {
			continue
		}
		some, _ := c.log.After(ctx, 0) // a journal that cannot be read offers none
		c.rest()
		events = append(events, some...)
	}
	slices.SortFunc(events, func(a, b *journal.Event) int { return cmp.Compare(b.Revision, a.Revision) })
	for _, e := range events {
		if e.Root != "" {
			roots = append(roots, e.Root)
		}
	}
	return slices.Compact(roots)
}
