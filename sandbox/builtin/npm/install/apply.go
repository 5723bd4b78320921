package install

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"path"
	"slices"
	"strings"
)

const stamp place = modules + "/.package-lock.json"

// apply makes the project what the tree says, and returns what that took.
func (j *job) apply(ctx context.Context, s *stage) (*plan, error) {
	pl := &plan{}
	if j.dryRun {
		return j.newPlan(j.needed(nil), j.mode == Clean), nil
	} else if !j.lockOnly {
		var err error
		if pl, err = j.stagePackages(ctx, s); err != nil {
			return nil, err
		}
	}
	if err := j.stageRecords(s); err != nil {
		return nil, err
	}
	if len(pl.added)+pl.removed > 0 {
		if err := j.stageStamp(s); err != nil {
			return nil, err
		}
	}
	if err := context.Cause(ctx); err != nil {
		return nil, err
	}
	if err := s.commit(pl.stale); err != nil {
		return nil, err
	}
	for _, file := range pl.commands {
		if info, err := j.disk.Stat(j.path(file)); err == nil && info.Mode()&0o111 == 0 {
			_ = j.disk.Chmod(j.path(file), 0o755) // it fails only if the file has just gone
		}
	}
	j.report(pl)
	return pl, nil
}

// needed returns the packages to have on disk. An optional one is left out if it, or
// something that it cannot do without, is for another platform or unavailable.
func (j *job) needed(unavailable map[*node]error) map[*node]bool {
	unfit := map[*node]bool{}
	var mark func(n *node)
	mark = func(n *node) {
		if unfit[n] {
			return
		}
		unfit[n] = true
		_, name := n.place.split()
		for _, e := range j.tree.wanting[name] {
			if !e.optional && j.tree.find(e.from.place, name) == n {
				mark(e.from)
			}
		}
	}
	for _, n := range j.tree.nodes {
		if unavailable[n] != nil || n.place.installed() && !n.entry.runsHere() {
			mark(n)
		}
	}
	return j.tree.reach(func(e *edge, to *node) bool {
		omitted := e.dev && j.omit["dev"] || e.peer && j.omit["peer"]
		return !omitted && (!e.optional || !unfit[to] && !j.omit["optional"])
	})
}

func (j *job) stagePackages(ctx context.Context, s *stage) (*plan, error) {
	pl := j.newPlan(j.needed(nil), j.mode == Clean)
	unavailable, err := j.download(ctx, s, pl.packages)
	if err != nil {
		return nil, err
	}
	if len(unavailable) > 0 {
		needed := j.needed(unavailable)
		for _, n := range pl.packages {
			if err := unavailable[n]; err != nil && needed[n] {
				return nil, fmt.Errorf("%v: %w", n, err)
			} else if err != nil {
				j.warn("skipped the optional %v: %v", n, err)
			}
			if !needed[n] {
				s.drop(n.place)
			}
		}
		pl = j.newPlan(needed, j.mode == Clean)
	}
	for _, at := range slices.Sorted(maps.Keys(pl.links)) {
		if err := s.link(at, pl.links[at]); err != nil {
			return nil, err
		}
	}
	return pl, nil
}

// download stages packages, and returns those that are unavailable. Lists of versions are larger than the packages,
// so where a lock file has the hash but no URL, the usual one is tried before the registry is asked.
func (j *job) download(ctx context.Context, s *stage, nodes []*node) (map[*node]error, error) {
	sources, err := j.sources(slices.DeleteFunc(slices.Clone(nodes), (*node).guessable))
	if err != nil {
		return nil, err
	}
	for _, n := range nodes {
		if n.guessable() {
			file := path.Base(n.name()) + "-" + url.PathEscape(n.entry.text("version")) + ".tgz"
			sources[n] = manifest{"resolved": "https://registry/" + n.name() + "/-/" + file, "integrity": n.entry["integrity"]}
		}
	}
	unavailable, err := s.download(ctx, nodes, sources)
	elsewhere := slices.DeleteFunc(slices.Clone(nodes), func(n *node) bool {
		return unavailable[n] == nil || !n.guessable()
	})
	if err != nil || len(elsewhere) == 0 {
		return unavailable, err
	}
	if sources, err = j.sources(elsewhere); err != nil {
		return nil, err
	}
	missing, err := s.download(ctx, elsewhere, sources)
	maps.DeleteFunc(unavailable, func(n *node, _ error) bool { return n.guessable() })
	maps.Copy(unavailable, missing)
	return unavailable, err
}

func (n *node) guessable() bool {
	return n.entry.text("resolved") == "" && n.entry.text("integrity") != "" && n.substitute() == "" && validName(n.name())
}

// sources returns where each package is and what it hashes to. The registry is asked what a lock file leaves out.
func (j *job) sources(nodes []*node) (map[*node]manifest, error) {
	sources := map[*node]manifest{}
	var unknown []*node
	for _, n := range nodes {
		sources[n] = n.entry
		if n.substitute() != "" {
			var err error
			if sources[n], err = j.substituteSource(n); err != nil {
				return nil, err
			}
			continue
		}
		resolved := n.entry.text("resolved")
		if _, err := tarballPath(n.name(), resolved); resolved == "" || err == nil && n.entry.text("integrity") == "" {
			j.catalog.request(n.name())
			unknown = append(unknown, n)
		}
	}
	for _, n := range unknown {
		entry, err := j.catalog.pick(n.exact())
		if err == nil {
			maps.Copy(entry, n.entry)
			sources[n] = entry
		} else if !errors.Is(err, errUnavailable) {
			return nil, fmt.Errorf("%v: %w", n, err)
		}
	}
	return sources, nil
}

func (j *job) stageRecords(s *stage) error {
	if j.noSave || j.mode == Clean && j.foreignName == "" {
		return nil
	}
	if j.edited != nil {
		if err := s.replace(j.edited, j.edited.edited()); err != nil {
			return err
		}
	}
	if text := j.lockText(); text != nil && !j.noLock {
		return s.replace(j.lock, text)
	}
	return nil
}

// stageStamp replaces npm's record of what is installed. Vite bundles dependencies anew when that file changes, so it
// holds a hash of the tree. It lists no package, which makes the real npm look at the folders instead.
func (j *job) stageStamp(s *stage) error {
	var lines []string
	for n := range j.needed(nil) {
		lines = append(lines, fmt.Sprintln(n.place, n, n.entry.text("integrity")))
	}
	slices.Sort(lines)
	hash := sha256.Sum256([]byte(strings.Join(lines, "")))
	return s.write(stamp, fmt.Appendf(nil, `{"lockfileVersion":3,"packages":{},"tree":"%x"}`, hash))
}

func (j *job) report(pl *plan) {
	var scripted, native []string
	for _, n := range pl.packages {
		if reason := n.entry.text("deprecated"); reason != "" {
			j.warn("deprecated %v: %s", n, reason)
		}
		if !n.entry.runsHere() {
			j.warn("%v is made for another platform, and may not run here", n)
		}
		if j.isAddon(n) {
			native = append(native, n.String())
		} else if n.entry.flag("hasInstallScript") && n.substitute() == "" {
			scripted = append(scripted, n.String())
		}
	}
	if native != nil {
		j.warn("native addons cannot load in the built-in sandbox, and these have one: %s. Use a package in JavaScript "+
			"or WebAssembly, or try a WebContainer workspace, which has its own builds of some", strings.Join(native, ", "))
	}
	if scripted != nil {
		j.warn("dependencies' install scripts are never run in this sandbox, and these have one: %s",
			strings.Join(scripted, ", "))
	}
}

// isAddon knows a native addon by its build file, or by its binaries for platforms of which none is this one.
// A single binary is an optional extra, as fsevents is.
func (j *job) isAddon(n *node) bool {
	binaries := 0
	for _, e := range n.edges {
		if to := j.tree.find(n.place, e.name); e.optional && to != nil && to.entry["cpu"] != nil {
			if to.entry.runsHere() {
				return false
			}
			binaries++
		}
	}
	return n.substitute() == "" && (binaries > 1 || j.disk.exists(j.path(n.place)+"/binding.gyp"))
}
