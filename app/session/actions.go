package session

import (
	"context"
	"slices"
	"strings"
	"time"

	"tabwright/app/i18n"
	"tabwright/runtime/api"
	"tabwright/runtime/model"
)

// startGrace is how long a run that was accepted counts as running without a word from the chat's stream.
// A run that ends at once, just as the one before did, sends none.
const startGrace = time.Second

var notSent = i18n.T("Your message was not sent")

// Send sends a message to the open chat. One that the Worker refuses returns to the composer.
func (s *Session) Send(text string) { s.send(text, nil) }

func (s *Session) send(text string, tray []*Attachment) {
	c := s.Open
	c.Outbox = append(c.Outbox, text)
	s.Toasts = slices.DeleteFunc(s.Toasts, func(t Toast) bool { return t.Title == notSent })
	s.start(c, func(ctx context.Context, chat api.Chat) error {
		refs, err := references(tray)
		if err == nil {
			_, err = api.Send.Call(ctx, s.Transport, api.Message{Chat: chat.ID, Text: text, Attachments: refs})
		}
		return err
	}, func(err error) {
		c.Outbox = c.Outbox[1:]
		if err != nil {
			s.giveBack(c, text)
			s.refill(c, tray)
		}
		s.Explain(notSent, err)
	})
}

// giveBack puts a refused message in the composer: after those refused before it, and before what was typed since.
func (s *Session) giveBack(c *Conversation, text string) {
	typed := c.Draft
	if typed == c.returned {
		typed = ""
	} else if rest, ok := strings.CutPrefix(typed, c.returned+"\n\n"); ok {
		typed = rest
	} else {
		c.returned = ""
	}
	c.returned = paragraphs(c.returned, text)
	s.setDraft(c, paragraphs(c.returned, typed))
}

// Continue starts a new run where the last one ended.
func (s *Session) Continue() {
	s.Open.starting++
	s.start(s.Open, func(ctx context.Context, chat api.Chat) error {
		_, err := api.Continue.Call(ctx, s.Transport, api.Ref{ID: chat.ID})
		return err
	}, s.Report)
}

// ApprovePlan has the agent carry out its plan, in Agent mode.
func (s *Session) ApprovePlan() {
	s.Open.starting++
	s.start(s.Open, func(ctx context.Context, chat api.Chat) error {
		_, err := api.ApprovePlan.Call(ctx, s.Transport, api.Ref{ID: chat.ID})
		return err
	}, s.Report)
}

// start makes a request that starts a run. Its reply and the chat's stream arrive in either order,
// and between the two the run before must not show as the newest.
func (s *Session) start(c *Conversation, work func(context.Context, api.Chat) error, done func(error)) {
	s.act(c, func(ctx context.Context, chat api.Chat) error {
		s.host.Post(func() {
			if c.run.State != api.Running {
				c.starting++
			}
		})
		return work(ctx, chat)
	}, func(err error) {
		if err != nil {
			c.starting = 0
		}
		if turn := c.starting; turn > 0 {
			s.after(startGrace, func() {
				if c.starting == turn {
					c.starting = 0
				}
			})
		}
		done(err)
	})
	s.Changed()
}

// Stop ends the open chat's run now, and also the one that a waiting message is about to start.
func (s *Session) Stop() {
	c := s.Open
	if c.run.State.Live() {
		Tell(s, api.Stop, api.Ref{ID: c.Chat.ID})
		if len(c.Outbox) == 0 {
			return
		}
	}
	change(s, api.Stop, func(chat api.Chat) api.Ref { return api.Ref{ID: chat.ID} })
}

// SetMode sets the open chat's mode.
func (s *Session) SetMode(mode api.Mode) {
	choose := func(ctx context.Context, transport api.Transport, chat string) (string, error) {
		_, err := api.SetMode.Call(ctx, transport, api.ModeChoice{Chat: chat, Mode: mode})
		return "", err
	}
	if s.Open.Chat.Mode = mode; mode == api.ModeWebsite {
		s.ShowWorkspace(true)
		if s.Open.Workspace.Files == 0 {
			s.Import(i18n.T("Website template"), choose)
			return
		}
	}
	change(s, api.SetMode, func(chat api.Chat) api.ModeChoice { return api.ModeChoice{Chat: chat.ID, Mode: mode} })
}

// UseTemplate starts the open chat's empty workspace from a template.
func (s *Session) UseTemplate(template api.Template) {
	if template.Name == api.WebsiteTemplate {
		s.SetMode(api.ModeWebsite)
		return
	}
	s.Import(i18n.T("%s template", template.Title), func(ctx context.Context, to api.Transport, chat string) (string, error) {
		_, err := api.UseTemplate.Call(ctx, to, api.TemplateChoice{Chat: chat, Template: template.Name})
		return "", err
	})
}

// Undo puts back the file that a tool call of the open chat wrote.
func (s *Session) Undo(item string) {
	change(s, api.UndoEdit, func(chat api.Chat) api.ItemRef { return api.ItemRef{Chat: chat.ID, Item: item} })
}

// change makes a request in the open chat's lane, and speaks of it only if it fails.
func change[In any](s *Session, route api.Route[In, api.None], in func(api.Chat) In) {
	s.act(s.Open, func(ctx context.Context, chat api.Chat) error {
		_, err := route.Call(ctx, s.Transport, in(chat))
		return err
	}, s.Report)
}

// SetProvider moves the open workspace to a new sandbox. It skips the lane, which may be waiting for the old one.
func (s *Session) SetProvider(provider string) {
	Tell(s, api.SetProvider, api.ProviderChoice{Workspace: s.Open.Chat.Workspace, Provider: provider})
}

// RenameChat gives a chat a title.
func (s *Session) RenameChat(id, title string) {
	Tell(s, api.RenameChat, api.Rename{Chat: id, Title: title})
}

// DeleteChat removes a chat and its workspace.
func (s *Session) DeleteChat(id string) {
	Ask(s, api.DeleteChat, api.Ref{ID: id}, func(_ api.None, err error) {
		if s.Report(err); err == nil {
			s.host.Remember(draftPrefix+id, "")
			s.host.Remember(trayPrefix+id, "")
		}
	})
}

// An Import reads something that the user picked, and sends it to a chat's workspace.
type Import func(ctx context.Context, t api.Transport, chat string) (summary string, err error)

// Import brings files into the open workspace.
func (s *Session) Import(name string, run Import) {
	c := s.Open
	c.Imports = append(c.Imports, name)
	var summary string
	s.act(c, func(ctx context.Context, chat api.Chat) (err error) {
		summary, err = run(ctx, s.Transport, chat.ID)
		return err
	}, func(err error) {
		c.Imports = slices.Delete(c.Imports, 0, 1)
		if s.Explain(i18n.T("%s was not imported", name), err); err == nil && summary != "" {
			s.Notify(summary)
		}
	})
	s.Changed()
}

// SaveEndpoint stores an endpoint and puts it in use.
func (s *Session) SaveEndpoint(endpoint model.Endpoint, done func(error)) {
	configure(s, api.SaveEndpoint, endpoint, done)
}

// DeleteEndpoint removes a saved endpoint.
func (s *Session) DeleteEndpoint(id string) {
	configure(s, api.DeleteEndpoint, api.Ref{ID: id}, s.Report)
}

// SaveSettings stores the user's choices for all chats.
func (s *Session) SaveSettings(settings api.Settings, done func(error)) {
	configure(s, api.SaveSettings, settings, done)
}

func configure[In, Out any](s *Session, route api.Route[In, Out], in In, done func(error)) {
	s.inOrder(&s.shared, func(ctx context.Context) error {
		_, err := route.Call(ctx, s.Transport, in)
		return err
	}, done)
}
