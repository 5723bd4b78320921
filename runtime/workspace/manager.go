// Package workspace joins a project's saved files to the sandbox that works on
// them. The snapshot is the truth: a sandbox is started from it when one is
// needed, and what changes there is saved as it happens. Only a folder on the
// user's disk is its own truth, and there the snapshot follows.
package workspace

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"tabwright/runtime/snapshot"
	"tabwright/runtime/store"
	"tabwright/sandbox"
	"tabwright/sandbox/gateway"
)

const (
	topic = "workspace"
	// blobsLock is shared by whoever reads or writes snapshots, and Collect takes it alone.
	blobsLock = "blobs"
	// collectDelay is how long the garbage of a save may lie.
	collectDelay = 10 * time.Minute
)

var (
	errGone    = fmt.Errorf("the workspace has been deleted: %w", fs.ErrNotExist)
	errDamaged = fmt.Errorf("a workspace's record cannot be read: %w", snapshot.ErrDamaged)
)

// Config is the manager's way to the world.
type Config struct {
	Store     store.Store
	Locks     store.Locks
	Bus       store.Bus
	Providers map[string]sandbox.Provider
	// Factories and Connection, if set, give the providers that the user sets up. See gateway.Registry.
	Factories  map[string]sandbox.Factory
	Connection func(id string) (kind string, fields map[string]string, found bool)
	// Registry, if set, downloads packages for sandboxes that have no network.
	Registry sandbox.Registry
	// Outside, if set, returns the way to outside hosts for such a sandbox.
	Outside func(id string) sandbox.Outside
	// Changed is called whenever a workspace's Status, or Unsaved, may differ. It must not block.
	Changed func(id string)
}

// record is what the workspaces table holds under a workspace's ID.
type record struct {
	Provider string `json:"provider"`
	Root     string `json:"root,omitempty"`
	Revision int    `json:"revision"`
	// Machine is the kept sandbox that has been given the files, and Held the root that it was last known to hold.
	Machine string `json:"machine,omitempty"`
	Held    string `json:"held,omitempty"`
}

func (r record) put(id string) store.Op {
	value, _ := json.Marshal(r) // strings and a number always encode
	return store.Put(store.Workspaces, id, value)
}

// pin keeps a root from being collected for as long as the workspace lasts.
func pin(id, root string) store.Op { return store.Put(store.Workspaces, id+"/"+root, []byte{}) }

// Manager holds the workspaces of one tab.
type Manager struct {
	Config
	gateway *gateway.Gateway
	// unreleased says why a machine could not be released. Its workspace may be gone, so each one shows it.
	unreleased atomic.Pointer[string]

	mu         sync.Mutex
	open       map[string]*Workspace
	collecting bool // a collection is scheduled
}

// NewManager returns a manager that follows what other tabs do.
func NewManager(config Config) *Manager {
	config.Store = snapshot.Indexed(config.Store)
	m := &Manager{Config: config, open: map[string]*Workspace{}}
	m.gateway = &gateway.Gateway{
		Registry: gateway.Registry{Providers: m.Providers, Factories: m.Factories, Connection: m.Connection},
		Ledger:   ledger{m.Store}, Locks: m.Locks,
	}
	m.Bus.Subscribe(func(n store.Notice) {
		m.mu.Lock()
		w := m.open[n.ID]
		m.mu.Unlock()
		if n.Topic == topic && w != nil {
			// Whatever uses the workspace next refreshes it too, and reports a failure.
			_ = w.reading(context.Background(), func(snapshot.Tree) error { return nil })
		}
	})
	return m
}

func (m *Manager) checkProvider(name string) error {
	_, err := m.gateway.Find(name)
	return err
}

// Create returns a new workspace's ID, and the batch that brings it into being.
func (m *Manager) Create(provider string) (string, store.Batch, error) {
	id := strings.ToLower(rand.Text())
	return id, store.Batch{record{Provider: provider}.put(id)}, m.checkProvider(provider)
}

func (m *Manager) workspace(id string) *Workspace {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.open[id] == nil {
		m.open[id] = newWorkspace(m, id)
	}
	return m.open[id]
}

func (m *Manager) all() []*Workspace {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Collect(maps.Values(m.open))
}

// Get returns a workspace without starting its sandbox.
func (m *Manager) Get(ctx context.Context, id string) (*Workspace, error) {
	w := m.workspace(id)
	if saved, _ := w.saved(); saved.Provider != "" {
		return w, nil
	}
	if err := w.reading(ctx, func(snapshot.Tree) error { return nil }); err != nil {
		return nil, err
	}
	return w, nil
}

// Delete removes a workspace, in one transaction with the batch. Collect frees its files.
func (m *Manager) Delete(ctx context.Context, id string, with store.Batch) error {
	w := m.workspace(id)
	w.prepareToLeave(ctx, w.Route(), false)
	return w.writing(ctx, func() error {
		var had record
		if values, err := m.Store.Get(ctx, store.Workspaces, id); err == nil && w.running() == nil {
			_ = json.Unmarshal(values[0], &had) // a damaged record names no machine
		}
		erase := store.Batch{
			store.Delete(store.Workspaces, id), store.DeleteRange(store.Workspaces, store.Prefix(id+"/")),
		}
		if err := m.Store.Commit(ctx, append(erase, with...)); err != nil {
			return err
		}
		w.deleted()
		m.abandon(id, had)
		return nil
	})
}

// Unsaved reports whether closing the tab now would lose changes.
func (m *Manager) Unsaved() bool { return slices.ContainsFunc(m.all(), (*Workspace).unsaved) }

// Collect frees the files that no workspace refers to, and tries again the saves that have failed.
func (m *Manager) Collect(ctx context.Context) error {
	err := m.collect(ctx)
	for _, w := range m.all() {
		if box := w.running(); box != nil && w.unsaved() {
			box.hint()
		}
	}
	return err
}

func (m *Manager) collect(ctx context.Context) error {
	release, err := m.Locks.Lock(ctx, blobsLock)
	if err != nil {
		return err
	}
	defer release()
	records, err := m.Store.Scan(ctx, store.Workspaces, store.Range{})
	if err != nil {
		return err
	}
	var roots []string
	for _, stored := range records {
		var r record
		if _, root, pinned := strings.Cut(stored.Key, "/"); pinned {
			r.Root = root
		} else if json.Unmarshal(stored.Value, &r) != nil {
			return errDamaged // any blob could be one of its files
		}
		roots = append(roots, r.Root, r.Held)
	}
	return snapshot.Collect(ctx, m.Store, roots)
}

func (m *Manager) collectLater() {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.collecting {
		return
	}
	m.collecting = true
	time.AfterFunc(collectDelay, func() {
		m.mu.Lock()
		m.collecting = false
		m.mu.Unlock()
		_ = m.collect(context.Background()) // the garbage waits for the next time
	})
}

// withBlobs keeps Collect out while fn runs. Calls must not nest, since a
// waiting Collect would come between the two.
func (m *Manager) withBlobs(ctx context.Context, fn func() error) error {
	release, err := m.Locks.RLock(ctx, blobsLock)
	if err != nil {
		return err
	}
	defer release()
	return fn()
}
