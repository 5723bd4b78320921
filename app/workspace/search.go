//go:build js

package workspace

import (
	"context"
	"time"

	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"tabwright/app/i18n"
	"tabwright/app/kit"
	"tabwright/app/session"
	"tabwright/runtime/api"
)

const (
	searchID    = "file-search"
	searchPause = 200 * time.Millisecond
)

// search finds lines in the project's saved files.
type search struct {
	app.Compo
	Session   *session.Session
	Workspace string
	Shown     bool
	Revision  int

	searching latest
	query     api.FileQuery
	found     api.Found
	status    string
}

func (s *search) CompoID() string { return s.Workspace }
func (s *search) OnDismount()     { s.searching.stop() }

// OnUpdate follows the files as they change.
func (s *search) OnUpdate(ctx app.Context) {
	if s.searching.stop(); s.Shown {
		s.start(ctx, app.Event{})
	}
}

func (s *search) start(ui app.Context, _ app.Event) {
	s.query.Workspace, s.query.Text = s.Workspace, kit.Value(searchID)
	query := s.query
	if query.Text == "" {
		s.searching.stop()
		s.found, s.status = api.Found{}, ""
		return
	}
	s.status = i18n.T("Searching…")
	s.searching.run(ui, searchPause, func(ctx context.Context, show func(func())) {
		found, err := api.SearchFiles.Call(ctx, s.Session.Transport, query)
		show(func() {
			switch s.found = found; {
			case err != nil:
				s.status = kit.Sentence(err.Error())
			case found.More:
				s.status = i18n.T("The first %d lines. Type more to narrow the search.", len(found.Lines))
			case len(found.Lines) == 0:
				s.status = i18n.T("Nothing found. Files that .gitignore hides, and those over 2 MiB, are left out.")
			default:
				s.status = kit.Count(len(found.Lines), "line")
			}
			if found.NotUTF8 > 0 {
				s.status += " " + i18n.T("(Not UTF-8, so matches may be missed: %s)", kit.Count(found.NotUTF8, "file"))
			}
		})
	})
}

func (s *search) Render() app.UI {
	toggle := func(sign, label string, on *bool) app.UI {
		return app.Button().Type("button").Class("icon-button").Aria("label", label).Attr("title", label).
			Aria("pressed", *on).Text(sign).
			OnClick(func(ctx app.Context, e app.Event) {
				*on = !*on
				s.start(ctx, e)
			})
	}
	var results []app.UI
	for i, line := range s.found.Lines {
		if i == 0 || s.found.Lines[i-1].Path != line.Path {
			results = append(results, app.H3().Text(line.Path))
		}
		results = append(results, app.Button().Type("button").OnClick(kit.Do(func() { s.open(i) }, i)).Body(
			app.Small().Text(line.From.Line+1), app.Text(" "+line.Before),
			app.Mark().Text(line.Match), app.Text(line.After),
		))
	}
	return app.Div().Class("file-search").Body(
		app.Div().Class("control").Body(
			kit.Input(searchID, "").Aria("label", i18n.T("Text to find")).Placeholder(i18n.T("Text to find")).
				OnInput(s.start),
			toggle("Aa", i18n.T("Match case"), &s.query.MatchCase),
			toggle(".*", i18n.T("Regular expression"), &s.query.Regexp),
		),
		app.P().ID(searchID+"-hint").Class("hint").Role("status").Text(s.status),
		app.Div().Class("found").Body(results...),
	)
}

func (s *search) open(index int) {
	line := s.found.Lines[index]
	s.Session.ViewFile(line.Path)
	s.Session.Open.Files.Viewed.Select = []api.Position{line.From, line.To}
}
