// Package install is npm install, ci, uninstall, update and ls for the built-in
// sandbox. docs/sandboxes.md#npm says what it does and leaves out.
package install

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"tabwright/sandbox/builtin/npm/foreign"
	"tabwright/sandbox/builtin/sys"
)

// Mode is the subcommand.
type Mode int

// The subcommands.
const (
	Install Mode = iota
	Clean        // npm ci
	Uninstall
	Update
	List // npm ls
)

// Command is one run of a subcommand. Its writers are used by Run's own goroutine only.
type Command struct {
	Mode           Mode
	Operands, Env  []string
	Options        map[string][]string // by long name, where --no-NAME is the value "false"
	Dir            string
	PID            int // of the kernel's process
	Sys            sys.System
	Stdout, Stderr io.Writer
	Manager        string // pnpm or yarn, or "" for npm
}

// A job is a command under way.
type job struct {
	*project
	options
	mode     Mode
	dir      string
	catalog  *catalog
	stderr   io.Writer
	progress *progress
	manager  string
	// foreignName is the lock file of another manager that rules in place of package-lock.json.
	foreignName string
	// edited is the package.json that the command changes, if any.
	edited *jsonFile
}

// Run returns the exit code.
func (c Command) Run(ctx context.Context) int {
	began := time.Now()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	j := &job{mode: c.Mode, dir: c.Dir, catalog: newCatalog(ctx, c.Sys), stderr: c.Stderr, manager: c.Manager}
	j.progress = &progress{c.Stderr, began}
	err := j.open(c)
	if c.Mode == List {
		return j.list(c, err)
	}
	var summary string
	if err == nil {
		summary, err = j.run(ctx, c)
	}
	if err != nil {
		fmt.Fprintf(c.Stderr, "npm error %v\nnpm error Nothing was changed.\n", err)
		return 1
	}
	if !j.silent {
		fmt.Fprintf(c.Stdout, "\n%s in %v\n", summary, time.Since(began).Round(time.Millisecond))
	}
	return 0
}

func (j *job) warn(format string, args ...any) {
	if !j.silent {
		fmt.Fprintf(j.stderr, "npm warn "+format+"\n", args...)
	}
}

func (j *job) open(c Command) (err error) {
	if j.dir, err = c.Sys.Realpath(c.Dir); err != nil {
		return err
	}
	if j.project, err = openProject(disk{c.Sys}, j.dir); err != nil {
		return err
	}
	j.operands = c.Operands
	j.omit = map[string]bool{"dev": slices.Contains(c.Env, "NODE_ENV=production")}
	config, _ := j.disk.readFile(j.root + "/.npmrc") // most projects have none
	j.readConfig(string(config))
	if err := j.take(c.Options); err != nil {
		return err
	}
	if j.silent {
		j.progress.out = io.Discard
	}
	return j.adoptForeignLock()
}

func (j *job) run(ctx context.Context, c Command) (summary string, err error) {
	if err := j.layOut(); err != nil {
		return "", err
	}
	s, err := j.newStage(c.PID, j.progress)
	if err != nil {
		return "", err
	}
	defer s.discard()
	pl, err := j.apply(ctx, s)
	if err != nil {
		return "", err
	}
	return pl.summary(), nil
}

// layOut decides on the tree.
func (j *job) layOut() error {
	file, err := j.file(j.here)
	if err != nil {
		return err
	}
	var pins map[string]spec
	switch named := len(j.operands) > 0; {
	case j.mode == Uninstall && !named:
		return errors.New("name the packages to remove: npm uninstall NAME")
	case j.mode == Clean && named:
		return errors.New("npm ci takes no package. Use npm install NAME")
	case j.mode == Install && named:
		if pins, err = j.request(file); err != nil {
			return err
		}
		j.edited = file
	case file.raw == nil:
		return fmt.Errorf("there is no package.json in %s or above it. Make one with npm init -y", j.dir)
	case j.mode == Update && j.foreignName != "":
		return fmt.Errorf("%s is never written here. Use %s add NAME@latest", j.foreignName, j.manager)
	case j.mode == Clean && j.lock.raw == nil && j.foreignName == "":
		return errors.New("npm ci needs a package-lock.json. Make one with npm install")
	case j.mode == Uninstall && j.withdraw(file):
		j.edited = file
	}
	if err := j.plant(j.legacyPeers); err != nil {
		return err
	}
	for name, pin := range pins {
		if e := j.tree.nodes[j.here].edge(name); e != nil {
			e.spec, e.choice, e.fixed = pin, foreign.Choice{}, true
		}
	}
	r := &resolver{tree: j.tree, job: j}
	if !j.noLock || j.mode == Clean {
		if err := r.loadLock(j.lock); err != nil {
			return err
		}
	}
	if j.mode == Clean && j.foreignName == "" {
		return r.checkFrozen()
	} else if j.mode == Update {
		j.forget(j.operands)
	}
	if err := r.resolve(); err != nil || j.foreignName == "" {
		return err
	}
	return j.checkForeignLock()
}

// forget takes the named packages out of the tree, or all of them, so that they are chosen afresh.
func (j *job) forget(names []string) {
	for _, n := range j.tree.sorted() {
		if _, name := n.place.split(); n.place.installed() && (len(names) == 0 || slices.Contains(names, name)) {
			delete(j.tree.nodes, n.place)
		}
	}
	j.tree.prune()
}

func (pl *plan) summary() string {
	var parts []string
	for i, count := range []int{len(pl.added), pl.removed} {
		if verb := []string{"added", "removed"}[i]; count == 1 {
			parts = append(parts, verb+" 1 package")
		} else if count > 1 {
			parts = append(parts, fmt.Sprintf("%s %d packages", verb, count))
		}
	}
	if parts == nil {
		return "up to date"
	}
	return strings.Join(parts, ", and ")
}
