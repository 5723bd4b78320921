package service

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"tabwright/runtime/agent"
	"tabwright/runtime/api"
	"tabwright/runtime/changes"
	"tabwright/runtime/journal"
	"tabwright/runtime/snapshot"
	"tabwright/runtime/store"
	"tabwright/runtime/workspace"
	"tabwright/sandbox"
)

func (s *Service) planRestore(ctx context.Context, wish api.RestoreWish) (plan api.Comparison, err error) {
	var paths []string
	if wish.Revert {
		err = s.between(ctx, wish.Span, func(_ workspace.Trees, from, to snapshot.Tree) error {
			paths = changes.Paths(from, to, wish.Path)
			return nil
		})
	}
	if err != nil {
		return plan, err
	}
	span := api.Span{Chat: wish.Chat, Roots: api.Roots{From: api.Now, To: wish.From}}
	err = s.between(ctx, span, func(trees workspace.Trees, now, target snapshot.Tree) error {
		if wish.Revert {
			target = now.With(target, paths)
		} else if wish.Path != "" {
			target = now.With(target, changes.Paths(now, target, wish.Path))
		}
		if wish.KeepGit {
			target = target.Keeping(now, changes.GitFolders(changes.Paths(now, target, "")))
		}
		plan = changes.List(now, target, changes.Paths(now, target, ""))
		return trees.Keep(ctx, target, now)
	})
	return plan, err
}

func (s *Service) restore(ctx context.Context, span api.Span) error {
	c, err := s.chat(span.Chat)
	if err != nil {
		return err
	}
	ws, err := c.workspace(ctx)
	if err != nil {
		return err
	}
	release, err := s.unattended(ctx, c.stored().Workspace)
	if err != nil {
		return err
	}
	defer release()
	event := &journal.Event{Restore: true}
	return c.replaceFiles(ctx, ws, event, func(trees workspace.Trees) (snapshot.Tree, error) {
		reviewed, err := trees.Load(ctx, span.From, span.To)
		if err != nil {
			return snapshot.Tree{}, err
		}
		// What has changed elsewhere since the review, such as a server's log, stays.
		next := trees.Head.Merge(reviewed[0], reviewed[1])
		paths := changes.Paths(trees.Head, next, "")
		for _, name := range paths {
			if trees.Head.Version(name) != reviewed[0].Version(name) {
				return next, refuse(http.StatusConflict,
					"Nothing was restored: %s has changed since you saw it. Review the changes again.", name)
			}
		}
		if event.Text = fmt.Sprintf("You restored %d files.", len(paths)); len(paths) == 1 {
			event.Text = fmt.Sprintf("You restored %s.", paths[0])
		}
		tell(event, "note-restored", paths)
		return next, nil
	})
}

// errUnchanged ends a replacement that would change nothing, so that no event tells of it.
var errUnchanged = errors.New("the files are like that already")

// replaceFiles puts the tree that next returns in place of the files, in one transaction with the batch and
// with the event, which next may fill in.
func (c *chat) replaceFiles(
	ctx context.Context, ws *workspace.Workspace, event *journal.Event,
	next func(workspace.Trees) (snapshot.Tree, error), with ...store.Op,
) error {
	return c.exclusively(ctx, func() error {
		return c.log.AppendIn(ctx, func(ctx context.Context, build func(int, string) store.Batch) error {
			return ws.Replace(ctx, func(trees workspace.Trees) (snapshot.Tree, error) {
				event.Kind, event.Replaced = journal.UserFiles, new(trees.Head.Root())
				tree, err := next(trees)
				if err == nil && tree.Root() == trees.Head.Root() {
					err = errUnchanged
				}
				return tree, err
			}, func(revision int, root string) store.Batch { return append(build(revision, root), with...) })
		}, event)
	})
}

// maxRecorded is how many paths an event holds. A tool notices by itself that any other has changed since it was read.
const maxRecorded = 200

// tell has an event tell the model, by that note, of the files at those paths.
func tell(event *journal.Event, note string, paths []string) {
	event.Note = fmt.Sprintf(agent.Prompt(note), summarize(paths))
	own := slices.DeleteFunc(slices.Clone(paths), func(name string) bool { return changes.Managed(name) != "" })
	event.Paths = own[:min(len(own), maxRecorded)]
}

// summarize names the first of the sorted paths for the model, and a node_modules or .git only once.
func summarize(paths []string) string {
	var names []string
	for _, name := range paths {
		if folder := changes.Managed(name); folder != "" {
			name = folder
		}
		names = append(names, name)
	}
	if names = slices.Compact(names); len(names) > maxNamed {
		names = append(names[:maxNamed], fmt.Sprintf("and %d more", len(names)-maxNamed))
	}
	return strings.Join(names, ", ")
}

// writeFiles stores a change with its event, between two snapshots, so that it is a point of the timeline.
func (c *chat) writeFiles(ctx context.Context, ws *workspace.Workspace, planned change) error {
	before, err := present(ctx, ws)
	if err != nil {
		return err
	}
	planned.event.Replaced = &before
	return c.log.AppendIn(ctx, func(ctx context.Context, build func(int, string) store.Batch) error {
		if planned.stream == nil {
			return ws.WriteKept(ctx, planned.files, build)
		}
		return ws.WriteStream(ctx, func(add func(sandbox.File) error) error {
			return planned.stream(add, &planned.event)
		}, build)
	}, &planned.event)
}
