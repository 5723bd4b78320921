//go:build js

// Package sandboxes lets the user choose a sandbox, and says when one is in trouble.
package sandboxes

import (
	"slices"

	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"tabwright/app/connections"
	"tabwright/app/i18n"
	"tabwright/app/kit"
	"tabwright/app/session"
	"tabwright/app/transfer"
	"tabwright/runtime/api"
)

// Name returns what a provider is called.
func Name(s *session.Session, provider string) string {
	switch provider {
	case api.Builtin:
		return i18n.T("Built-in sandbox")
	case api.WebContainer:
		return "WebContainer"
	}
	for _, c := range s.State.Connections {
		if c.ID == provider {
			return c.Name
		}
	}
	return i18n.T("Removed sandbox")
}

// Trouble says why the open workspace's sandbox waits, rests or has failed, and offers a way on.
func Trouble(s *session.Session) app.UI {
	w := s.Open.Workspace
	name, remote := Name(s, w.Provider), slices.Contains(api.RemoteSandboxes, w.Kind)
	restart := func(text string) app.UI {
		return kit.Button("retry", text, func() { s.SetProvider(s.Open.Workspace.Provider) })
	}
	builtin := kit.When(w.Provider == api.WebContainer || w.Kind == "", func() app.UI {
		return kit.Button("", i18n.T("Use the built-in sandbox"), func() { s.SetProvider(api.Builtin) })
	})
	switch {
	case w.Sandbox == api.SandboxWaiting:
		return kit.Callout(kit.Warning, i18n.T("%s is waiting", name), w.Reason, builtin)
	case w.Sandbox == api.SandboxFailed && w.ID == "":
		return kit.Callout(kit.Danger, i18n.T("This workspace could not be opened"), kit.Sentence(w.Reason),
			kit.Button("download", i18n.T("Download what can be read"), func() { transfer.Export(s) }))
	case w.Sandbox == api.SandboxFailed && w.Kind == "":
		return kit.Callout(kit.Danger, i18n.T("This sandbox's connection has been removed"),
			i18n.T("The files are here, as they were last saved."), builtin)
	case w.Sandbox == api.SandboxFailed && (remote || w.OnDisk):
		return kit.Callout(kit.Danger, i18n.T("%s is out of reach", name), kit.Sentence(w.Reason),
			kit.Button("", i18n.T("Edit the connection"), func() { connections.Show(s, w.Provider) }, w.Provider),
			restart(i18n.T("Reconnect")))
	case w.Sandbox == api.SandboxFailed:
		return kit.Callout(kit.Danger, i18n.T("%s is not running", name), kit.Sentence(w.Reason),
			builtin, restart(i18n.T("Restart")))
	case w.Sandbox == api.SandboxOff && remote && w.Reason != "":
		return kit.Callout(kit.Info, i18n.T("%s is not running", name), w.Reason, restart(i18n.T("Start")))
	case w.Warning != "" && !dismissed[w.Warning]:
		return kit.Callout(kit.Warning, i18n.T("Mind the remote sandbox"), kit.Sentence(w.Warning),
			kit.IconButton("close", i18n.T("Dismiss"), func() {
				dismissed[w.Warning] = true
				s.Changed()
			}, w.Warning))
	}
	return app.Text("")
}

// dismissed holds the warnings that the user has read since the page was loaded.
var dismissed = map[string]bool{}
