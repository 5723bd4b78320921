package service

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"net/http"
	"slices"
	"strings"
	"time"

	"tabwright/runtime/api"
	"tabwright/runtime/journal"
	"tabwright/runtime/store"
)

// Lengths of a title, in characters.
const (
	derivedTitle = 60
	maxTitle     = 200
)

// loadChats reads the chat with that ID from storage, or every chat if the ID is empty.
func (s *Service) loadChats(ctx context.Context, id string) error {
	chats, err := s.readChats(ctx, id)
	for _, c := range chats {
		if id != "" {
			if err := c.log.Refresh(ctx); err != nil {
				return err
			}
		}
		c.announce()
		c.guardRun()
	}
	return err
}

func (s *Service) readChats(ctx context.Context, id string) (chats []*chat, err error) {
	s.loading.Lock()
	defer s.loading.Unlock()
	records, err := s.Store.Scan(ctx, store.Chats, store.Prefix(id))
	if err != nil {
		return nil, err
	}
	values := map[string][]byte{}
	for _, record := range records {
		values[record.Key] = record.Value
	}
	if c, err := s.chat(id); err == nil && values[id] == nil {
		s.drop(c)
	}
	for key, value := range values {
		var record chatRecord
		if strings.Contains(key, "/") {
			continue
		} else if json.Unmarshal(value, &record) != nil {
			s.warnDamaged("a chat")
			continue
		}
		chats = append(chats, s.adopt(key, record, values[journal.HeadKey(key)]))
	}
	return chats, nil
}

// adopt returns the chat with its record brought up to date, adding it if it is new.
func (s *Service) adopt(id string, record chatRecord, head []byte) *chat {
	s.mu.Lock()
	c := s.chats[id]
	if c == nil {
		c = &chat{s: s, id: id, record: record}
		c.log = journal.New(s.Store, id, head, c.publish)
		s.chats[id] = c
	}
	s.mu.Unlock()
	c.locked(func() { c.record = record })
	return c
}

// forget lets go of a chat that has been deleted.
func (s *Service) forget(c *chat) {
	s.loading.Lock()
	defer s.loading.Unlock()
	s.drop(c)
}

// drop is forget for a caller that holds loading.
func (s *Service) drop(c *chat) {
	s.mu.Lock()
	delete(s.chats, c.id)
	s.mu.Unlock()
	go c.endProcesses()
	c.changed.fire()
	s.stateChanged.fire()
}

func (s *Service) chat(id string) (*chat, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if c := s.chats[id]; c != nil {
		return c, nil
	}
	return nil, errNoChat
}

func (s *Service) newestFirst() []*chat {
	s.mu.Lock()
	chats := slices.Collect(maps.Values(s.chats))
	s.mu.Unlock()
	slices.SortFunc(chats, func(a, b *chat) int {
		return cmp.Or(cmp.Compare(b.summary().Updated, a.summary().Updated), strings.Compare(a.id, b.id))
	})
	return chats
}

func (s *Service) openChat(ctx context.Context, ref api.Ref) (api.Chat, error) {
	s.creating.Lock()
	defer s.creating.Unlock()
	if c, err := s.chat(ref.ID); err == nil {
		return c.summary(), nil
	}
	if chats := s.newestFirst(); len(chats) > 0 {
		return chats[0].summary(), nil
	}
	return s.newChat(ctx, api.ProviderChoice{})
}

func (s *Service) newChat(ctx context.Context, choice api.ProviderChoice) (api.Chat, error) {
	workspace, batch, err := s.workspaces.Create(cmp.Or(choice.Provider, api.Builtin))
	if err != nil {
		return api.Chat{}, err
	}
	id, record := newID(), chatRecord{Workspace: workspace, Mode: api.ModeAgent, Created: time.Now().UnixMilli()}
	if err := s.commitUnlessReset(ctx, append(batch, journal.PutJSON(store.Chats, id, record))); err != nil {
		return api.Chat{}, err
	}
	c := s.adopt(id, record, nil)
	c.publish()
	return c.summary(), nil
}

// amend changes a chat's record.
func (s *Service) amend(ctx context.Context, id string, change func(*chatRecord)) error {
	c, err := s.chat(id)
	if err != nil {
		return err
	}
	return c.exclusively(ctx, func() error {
		record := c.stored()
		change(&record)
		if err := s.Store.Commit(ctx, store.Batch{journal.PutJSON(store.Chats, id, record)}); err != nil {
			return err
		}
		s.adopt(id, record, nil).publish()
		return nil
	})
}

// oneLine returns text on one line of at most limit characters.
func oneLine(text string, limit int) string {
	chars := []rune(strings.Join(strings.Fields(text), " "))
	if len(chars) > limit {
		return strings.TrimSpace(string(chars[:limit-1])) + "…"
	}
	return string(chars)
}

func (s *Service) renameChat(ctx context.Context, rename api.Rename) error {
	title := oneLine(rename.Title, maxTitle)
	if title == "" {
		return refuse(http.StatusBadRequest, "A chat's title cannot be empty.")
	}
	return s.amend(ctx, rename.Chat, func(r *chatRecord) { r.Title = title })
}
