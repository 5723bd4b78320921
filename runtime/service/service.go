// Package service is the agent's Worker: it owns the chats and their runs, and
// serves the routes of package api.
package service

import (
	"context"
	"fmt"
	"sync"
	"sync/atomic"

	"tabwright/resources"
	"tabwright/runtime/api"
	"tabwright/runtime/attach"
	"tabwright/runtime/compact"
	"tabwright/runtime/disk"
	"tabwright/runtime/lsp"
	"tabwright/runtime/mcp"
	"tabwright/runtime/model"
	"tabwright/runtime/preview"
	"tabwright/runtime/registry"
	"tabwright/runtime/snapshot"
	"tabwright/runtime/store"
	"tabwright/runtime/web"
	"tabwright/runtime/workspace"
	"tabwright/sandbox"
)

// Config is the service's way to the world.
type Config struct {
	Store      store.Store
	Locks      store.Locks
	Bus        store.Bus
	Fetch      model.Fetch
	Tokenizer  compact.Tokenizer
	Providers  map[string]sandbox.Provider
	Factories  map[string]sandbox.Factory // by the kind of connection
	Converters resources.Converters
	Template   Templates
	// TemplateTar, if set, is used in place of Template.
	TemplateTar TemplateTar
	Folders     disk.Folders
	Companion   sandbox.Companion
	MCP         mcp.Client
	ReadPage    web.Reader
	// Registry is the npm registry to use until the user names another.
	Registry string
}

// The topics on which tabs tell each other of changes.
const (
	topicSettings = "settings"
	topicChat     = "chat"
	topicStop     = "stop"
)

// Service is one tab's runtime.
type Service struct {
	Config
	ctx          context.Context // ends with the tab
	workspaces   *workspace.Manager
	documents    *attach.Documents
	mcp          mcpServers
	previews     preview.Relay
	looks        preview.Looks
	servers      lsp.Pools
	notesChanged signal
	listings     listings
	deployments  deployments
	// stateChanged fires when State may differ, and filesChanged when a workspace's status may.
	stateChanged, filesChanged signal

	erased   atomic.Bool // by a reset in any tab
	creating sync.Mutex  // keeps two requests from each making a first chat
	loading  sync.Mutex  // keeps what was read earlier from replacing what was read or deleted since

	mu        sync.Mutex
	chats     map[string]*chat
	settings  api.Settings
	endpoints []model.Endpoint
	connected []api.Connection
	facts     map[model.Endpoint]*compact.Facts
	named     []api.NamedWorkspace
	hosts     hosts
	warning   string
}

// New loads the settings and the chat list.
func New(ctx context.Context, config Config) (*Service, error) {
	s := &Service{Config: config, ctx: ctx, chats: map[string]*chat{}, facts: map[model.Endpoint]*compact.Facts{}}
	s.Fetch = s.throughRelays(s.Fetch)
	s.Store = snapshot.Indexed(sealable{s.Store, &s.erased})
	s.workspaces = workspace.NewManager(workspace.Config{
		Store: s.Store, Locks: s.Locks, Bus: s.Bus, Providers: s.Providers,
		Factories: s.Factories, Connection: s.sandboxConnection,
		Registry: registry.Cached(s.Store, s.Fetch, func() string {
			settings, _, _ := s.inUse()
			return settings.Registry
		}),
		Outside: s.outside,
		Changed: func(string) {
			s.filesChanged.fire()
			s.stateChanged.fire()
		},
	})
	s.documents = &attach.Documents{Converters: s.Converters}
	s.Bus.Subscribe(s.notified)
	if err := s.loadSettings(ctx); err != nil {
		return nil, err
	}
	return s, s.loadChats(ctx, "")
}

// notified follows what another tab has done.
func (s *Service) notified(n store.Notice) {
	switch n.Topic {
	case topicSettings:
		s.warn(s.loadSettings(s.ctx))
	case topicChat:
		s.warn(s.loadChats(s.ctx, n.ID))
	case topicMemory:
		s.notesChanged.fire()
	case topicReset:
		s.wasReset()
	case topicStop:
		if c, err := s.chat(n.ID); err == nil {
			c.stop()
		}
	}
}

// warn shows the user a failure that belongs to no request of theirs.
func (s *Service) warn(err error) {
	if err == nil {
		return
	}
	s.mu.Lock()
	s.warning = err.Error()
	s.mu.Unlock()
	s.stateChanged.fire()
}

func (s *Service) warnDamaged(what string) {
	s.warn(fmt.Errorf("the stored record of %s is damaged and was passed over; the rest is intact", what))
}

func (s *Service) state() api.State {
	state := api.State{Chats: []api.Chat{}, Busy: s.workspaces.Unsaved() || s.deployments.busy()}
	for _, c := range s.newestFirst() {
		state.Chats = append(state.Chats, c.summary())
		state.Busy = state.Busy || c.current() != nil
	}
	state.Erased = s.erased.Load()
	s.mu.Lock()
	defer s.mu.Unlock()
	state.Settings, state.Endpoints, state.Warning = s.settings, s.endpoints, s.warning
	state.Hosts, state.Connections = s.hosts.all(), s.connected
	state.Workspaces = s.named
	return state
}

func (s *Service) watchState(ctx context.Context, _ api.None, send func(api.State) error) error {
	return followAt(ctx, runPace, &s.stateChanged, whenDifferent(s.state, send))
}
