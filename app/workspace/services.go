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

// services lists the ports that listen and the processes that a chat has started.
type services struct {
	app.Compo
	session.View
	Chat         string
	Services     api.Services
	ShowTerminal func(id string)

	logged int // the process whose log is shown
}

func (s *services) Render() app.UI {
	processes := slices.Clone(s.Services.Processes)
	slices.Reverse(processes)
	shells := slices.DeleteFunc(slices.Clone(s.Services.Terminals), func(t api.Terminal) bool {
		return t.State != api.TerminalRunning
	})
	return app.Div().Class("services").Body(
		section(i18n.T("Ports"), i18n.T("Nothing is listening."), kit.Each(s.Open.Workspace.Ports, s.port)),
		section(i18n.T("Background processes"), i18n.T("The agent has started none."), kit.Each(processes, s.process)),
		section(i18n.T("Your shells"), i18n.T("None is running."), kit.Each(shells, s.shell)),
	)
}

func section(title, empty string, rows []app.UI) app.UI {
	var content app.UI = app.Ul().Aria("label", title).Body(rows...)
	if len(rows) == 0 {
		content = app.P().Class("hint").Text(empty)
	}
	return app.Div().Body(app.H3().Text(title), content)
}

func service(name, state string, running bool, actions ...app.UI) app.UI {
	return app.Div().Class("service").DataSet("running", running).Body(append([]app.UI{
		app.Code().Class("subject").Attr("title", name).Text(name), app.Span().Class("hint").Text(state),
	}, actions...)...)
}

func (s *services) port(port api.Port) app.UI {
	return app.Li().Body(service(i18n.T("Port %d", port.Number), i18n.T("Listening"), true,
		kit.Button("", i18n.T("Show preview"), func() { s.ShowTab(session.PreviewTab) }).Class("quiet")))
}

func (s *services) process(p api.Process) app.UI {
	state, ref := i18n.T("Stopped"), api.ProcessRef{Chat: s.Chat, ID: p.ID}
	if p.Running {
		state = i18n.T("Running")
	} else if p.Exit != nil {
		state = i18n.T("Exit code %d", *p.Exit)
	}
	return app.Li().Body(
		service(p.Command, state, p.Running,
			kit.Button("", i18n.T("Logs"), func() {
				if s.logged == p.ID {
					s.logged = 0
				} else {
					s.logged = p.ID
				}
			}, p.ID).Class("quiet").Aria("expanded", s.logged == p.ID),
			kit.When(p.Running, func() app.UI {
				return stopButton(p.Command, func() { session.Tell(s.Session, api.StopProcess, ref) }, p.ID)
			}),
		),
		kit.When(s.logged == p.ID, func() app.UI { return &processLog{Session: s.Session, Process: ref} }),
	)
}

func (s *services) shell(t api.Terminal) app.UI {
	return app.Li().Body(service(terminalName(t), i18n.T("Running"), true,
		kit.Button("", i18n.T("Show"), func() { s.ShowTerminal(t.ID) }, t.ID).Class("quiet"),
		stopButton(terminalName(t), func() {
			session.Tell(s.Session, api.StopShell, api.TerminalRef{Chat: s.Chat, ID: t.ID})
		}, t.ID),
	))
}

// stopButton names what it stops, since the composer has a Stop of its own.
func stopButton(name string, stop func(), id any) app.UI {
	return kit.Button("stop", i18n.T("Stop"), stop, id).Aria("label", i18n.T("Stop %s", name))
}

// processLog follows the end of a process's output.
type processLog struct {
	app.Compo
	Session *session.Session
	Process api.ProcessRef

	watching latest
	text     string
}

func (l *processLog) OnDismount() { l.watching.stop() }

func (l *processLog) OnMount(ui app.Context) {
	l.watching.run(ui, 0, func(ctx context.Context, show func(func())) {
		err := api.WatchLog.Watch(ctx, l.Session.Transport, l.Process, func(text string) {
			show(func() { l.text = text })
		})
		show(func() { l.text = kit.Sentence(err.Error()) })
	})
}

func (l *processLog) Render() app.UI {
	text := l.text
	if text == "" {
		text = i18n.T("It has printed nothing.")
	}
	return app.Div().Class("process-log").Role("group").Aria("label", i18n.T("Logs")).TabIndex(0).
		Body(app.Pre().Text(text))
}
