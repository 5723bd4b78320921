package service

import (
	"context"
	"net/http"

	"tabwright/runtime/api"
	"tabwright/runtime/changes"
	"tabwright/runtime/journal"
	"tabwright/runtime/snapshot"
	"tabwright/runtime/store"
	"tabwright/runtime/view"
	"tabwright/runtime/workspace"
)

func (s *Service) watchTimeline(ctx context.Context, window api.Window, send func(api.Timeline) error) error {
	c, err := s.chat(window.Chat)
	if err != nil {
		return err
	}
	defer c.watch()()
	if err := c.log.Refresh(ctx); err != nil {
		return err
	}
	var timeline view.Timeline
	flush, shown := whenDifferent(func() api.Timeline { return timeline.Newest(window.Pages) }, send), -1
	return follow(ctx, &c.changed, func() error {
		events, err := c.log.After(ctx, timeline.Seq)
		for _, e := range events {
			timeline.Apply(e)
		}
		if err != nil || shown == timeline.Seq {
			return err
		}
		shown = timeline.Seq
		return flush()
	})
}

// between calls fn with the two snapshots of a span. Where it names the present files, they are saved first and kept.
func (s *Service) between(
	ctx context.Context, span api.Span, fn func(trees workspace.Trees, from, to snapshot.Tree) error,
) error {
	c, err := s.chat(span.Chat)
	if err != nil {
		return err
	}
	ws, err := c.workspace(ctx)
	if err != nil {
		return err
	}
	roots := []string{span.From, span.To}
	for i := range roots {
		if roots[i] == api.Now && err == nil {
			roots[i], err = present(ctx, ws)
		}
	}
	if err != nil {
		return err
	}
	return ws.Inspect(ctx, func(trees workspace.Trees) error {
		loaded, err := trees.Load(ctx, roots...)
		if err != nil {
			return err
		}
		return fn(trees, loaded[0], loaded[1])
	})
}

// present returns the root of the newest files, and keeps that snapshot.
func present(ctx context.Context, ws *workspace.Workspace) (root string, err error) {
	ws.Flush(ctx)
	err = ws.Mark(ctx, func(_ int, saved string) store.Batch {
		root = saved
		return nil
	})
	return root, err
}

func (s *Service) compare(ctx context.Context, span api.Span) (list api.Comparison, err error) {
	err = s.between(ctx, span, func(_ workspace.Trees, from, to snapshot.Tree) error {
		list = changes.List(from, to, changes.Paths(from, to, span.Path))
		return nil
	})
	return list, err
}

func (s *Service) compareFile(ctx context.Context, span api.Span) (diff api.FileDiff, err error) {
	err = s.between(ctx, span, func(_ workspace.Trees, from, to snapshot.Tree) error {
		diff, err = changes.Diff(ctx, s.Store, from.Version(span.Path), to.Version(span.Path))
		return err
	})
	return diff, err
}

func (s *Service) exportPatch(ctx context.Context, span api.Span) (patch []byte, err error) {
	err = s.between(ctx, span, func(_ workspace.Trees, from, to snapshot.Tree) error {
		patch, err = changes.Patch(ctx, s.Store, from, to, changes.Paths(from, to, span.Path))
		return err
	})
	if err == nil && len(patch) == 0 {
		err = refuse(http.StatusConflict, "There is no change that a patch can hold. It leaves out node_modules and .git.")
	}
	return patch, err
}

// marked is the commit of a user's message: with the batch, and with the snapshot that the message found.
func marked(ws *workspace.Workspace, more store.Batch) journal.Commit {
	return func(ctx context.Context, build func(int, string) store.Batch) error {
		return ws.Mark(ctx, func(revision int, root string) store.Batch {
			return append(build(revision, root), more...)
		})
	}
}
