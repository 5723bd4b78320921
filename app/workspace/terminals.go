//go:build js

package workspace

import (
	"context"
	"slices"

	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"tabwright/app/i18n"
	"tabwright/app/kit"
	"tabwright/app/session"
	"tabwright/runtime/api"
)

// terminals shows one of a chat's terminals, or its services. The shells run on while it is not shown.
type terminals struct {
	app.Compo
	session.View
	Chat string

	watching latest
	services api.Services
	loaded   bool
	listing  bool // the services take the terminal's place
	problem  string
}

func (t *terminals) CompoID() string { return t.Chat }
func (t *terminals) OnDismount()     { t.watching.stop() }

func (t *terminals) OnMount(ui app.Context) {
	if t.Chat == "" {
		return
	}
	t.watching.run(ui, 0, func(ctx context.Context, show func(func())) {
		err := api.WatchServices.Watch(ctx, t.Transport, api.Ref{ID: t.Chat}, func(services api.Services) {
			show(func() {
				if !t.loaded && len(services.Terminals) == 0 {
					t.open()
				}
				t.services, t.loaded = services, true
			})
		})
		show(func() { t.problem = kit.Sentence(err.Error()) })
	})
}

func (t *terminals) open() {
	files := &t.Open.Files
	session.Ask(t.Session, api.OpenTerminal, api.Ref{ID: t.Chat}, func(opened api.Ref, err error) {
		if t.Report(err); err == nil {
			files.Terminal, t.listing = opened.ID, false
		}
	})
}

func (t *terminals) show(id string) {
	t.Open.Files.Terminal, t.listing = id, false
	t.Changed()
}

func (t *terminals) close(id string) {
	list := t.services.Terminals
	if i := slices.IndexFunc(list, func(other api.Terminal) bool { return other.ID == id }); i >= 0 && len(list) > 1 &&
		t.current().ID == id {
		t.Open.Files.Terminal = slices.Delete(slices.Clone(list), i, i+1)[max(i-1, 0)].ID
	}
	session.Tell(t.Session, api.CloseTerminal, api.TerminalRef{Chat: t.Chat, ID: id})
}

// current returns the chosen terminal, or else the first, or else none.
func (t *terminals) current() (chosen api.Terminal) {
	for _, terminal := range t.services.Terminals {
		if chosen.ID == "" || terminal.ID == t.Open.Files.Terminal {
			chosen = terminal
		}
	}
	return chosen
}

func terminalName(terminal api.Terminal) string { return i18n.T("Terminal %d", terminal.Number) }

func (t *terminals) Render() app.UI {
	current := t.current()
	tabs := kit.Each(t.services.Terminals, func(terminal api.Terminal) app.UI {
		name, id := terminalName(terminal), terminal.ID
		return stripTab(id, name, name, id == current.ID && !t.listing, func() { t.show(id) }, func() { t.close(id) })
	})
	return app.Div().Class("panel").Body(
		app.Div().Class("strip-bar").Body(
			app.Div().Class("strip").Role("group").Aria("label", i18n.T("Terminals")).Body(tabs...),
			kit.IconButton("plus", i18n.T("New terminal"), t.open),
			kit.Button("list", i18n.T("Services"), func() { t.listing = !t.listing }).Class("quiet apart").
				Aria("pressed", t.listing),
		),
		kit.When(t.problem != "", func() app.UI {
			return kit.Callout(kit.Danger, i18n.T("The terminals cannot be shown"), t.problem)
		}),
		kit.When(t.listing, func() app.UI {
			return &services{View: t.View, Chat: t.Chat, Services: t.services, ShowTerminal: t.show}
		}),
		kit.When(!t.listing && current.ID != "", func() app.UI {
			return &terminal{Session: t.Session, Chat: t.Chat, Terminal: current}
		}),
		kit.When(!t.listing && current.ID == "" && t.loaded, func() app.UI {
			return kit.Blank("terminal", i18n.T("No terminal is open"),
				i18n.T("The agent can read what a terminal shows, and can never type into it."))
		}),
	)
}
