package install

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"
	"sync"

	"tabwright/sandbox/builtin/sys"
)

const stagePrefix = "npm-install-"

// A stage is a folder outside the project in which its new files are laid out.
// One call then moves them all in, so an install that fails or is killed changes nothing.
type stage struct {
	*project
	dir      string
	staged   map[place]bool
	progress *progress
}

// newStage also clears away the stages of installs that were killed.
func (p *project) newStage(pid int, progress *progress) (*stage, error) {
	others, _ := p.disk.ReadDir(sys.Temp) // it is made below if it is missing
	for _, other := range others {
		if rest, ok := strings.CutPrefix(other.Name(), stagePrefix); ok {
			owner, _, _ := strings.Cut(rest, "-")
			if owner, err := strconv.Atoi(owner); err == nil && p.disk.Kill(owner, 0) != nil {
				p.disk.removeAll(sys.Temp + "/" + other.Name())
			}
		}
	}
	s := &stage{project: p, staged: map[place]bool{}, progress: progress}
	// One process may run several installs.
	for serial := 0; ; serial++ {
		s.dir = fmt.Sprintf("%s/%s%d-%d", sys.Temp, stagePrefix, pid, serial)
		err := p.disk.withParents(s.dir, func() error { return p.disk.Mkdir(s.dir, 0o755) })
		if !errors.Is(err, fs.ErrExist) {
			return s, err
		}
	}
}

func (s *stage) discard()              { s.disk.removeAll(s.dir) }
func (s *stage) fresh(at place) string { return path.Join(s.dir, "new", string(at)) }

// download fetches packages in parallel. It returns those that the registry does not have, with the reasons.
func (s *stage) download(ctx context.Context, nodes []*node, sources map[*node]manifest) (map[*node]error, error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	failures := make([]error, len(nodes))
	slots := make(chan struct{}, parallel)
	var running sync.WaitGroup
	for i, n := range nodes {
		if slots <- struct{}{}; ctx.Err() != nil {
			break
		}
		s.progress.report("fetched %d of %d packages", i+1-len(slots), len(nodes))
		running.Go(func() {
			defer func() { <-slots }()
			if err := s.obtain(ctx, n, sources[n]); errors.Is(err, errUnavailable) {
				failures[i] = err
			} else if err != nil {
				cancel(fmt.Errorf("%v: %w", n, err))
			}
		})
	}
	running.Wait()
	unavailable := map[*node]error{}
	for i, n := range nodes {
		if failures[i] != nil {
			unavailable[n] = failures[i]
		} else {
			s.staged[n.place] = true
		}
	}
	return unavailable, context.Cause(ctx)
}

func (s *stage) obtain(ctx context.Context, n *node, source manifest) error {
	if !s.tree.offRegistry(n) || n.substitute() != "" {
		return s.fetch(ctx, n, source)
	}
	data, err := s.readArchive(ctx, n.entry.text("resolved"))
	if err != nil {
		return err
	}
	return s.disk.extract(ctx, data, source, s.fresh(n.place))
}

func (s *stage) link(at place, target string) error {
	s.staged[at] = true
	s.disk.removeAll(s.fresh(at))
	return s.disk.withParents(s.fresh(at), func() error { return s.disk.Symlink(target, s.fresh(at)) })
}

// replace stages a file's new content, unless somebody else has changed it since it was read.
func (s *stage) replace(file *jsonFile, content []byte) error {
	if now, _ := s.disk.readFile(file.path); !slices.Equal(now, file.raw) {
		return fmt.Errorf("%s was changed during the install. Run the command again", file.path)
	}
	return s.write(place(strings.TrimPrefix(file.path, s.root+"/")), content)
}

func (s *stage) write(at place, content []byte) error {
	s.staged[at] = true
	return s.disk.writeFile(s.fresh(at), content, 0o644)
}

// commit moves the stale places out of the project and the staged ones in.
func (s *stage) commit(stale []place) error {
	var moves []sys.Move
	gone, moved := map[place]bool{}, map[place]bool{}
	remove := func(at place) {
		if !within(at, gone) && s.disk.exists(s.path(at)) {
			gone[at] = true
			moves = append(moves, sys.Move{From: s.path(at), To: fmt.Sprintf("%s/old-%d", s.dir, len(moves))})
		}
	}
	for _, at := range stale {
		remove(at)
	}
	for _, at := range slices.Sorted(maps.Keys(s.staged)) {
		if within(at, moved) {
			continue
		}
		// A folder that the project lacks comes in whole.
		for up := place(path.Dir(string(at))); up != "." && (within(up, gone) || !s.disk.exists(s.path(up))); {
			at, up = up, place(path.Dir(string(up)))
		}
		remove(at)
		moved[at] = true
		moves = append(moves, sys.Move{From: s.fresh(at), To: s.path(at)})
	}
	if err := s.disk.RenameAll(moves...); err != nil {
		return fmt.Errorf("the packages could not be moved into %s: %w", s.root, err)
	}
	return nil
}

// within reports whether the set has the place or a folder above it.
func within(at place, set map[place]bool) bool {
	return at != "." && (set[at] || within(place(path.Dir(string(at))), set))
}

func (s *stage) drop(at place) {
	delete(s.staged, at)
	s.disk.removeAll(s.fresh(at))
}
