//go:build js

package chat

import (
	"cmp"

	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"tabwright/app/board"
	"tabwright/app/i18n"
	"tabwright/app/kit"
	"tabwright/app/session"
	"tabwright/runtime/api"
)

const runID = "run"

var failureTitles = map[string]string{
	"context_overflow":      i18n.T("This chat no longer fits the model's context"),
	"vision_refused":        i18n.T("The model does not take images"),
	"rate_limited":          i18n.T("The endpoint is limiting requests"),
	"quota":                 i18n.T("The account is out of credit"),
	"auth":                  i18n.T("The endpoint refused the key"),
	"bad_request":           i18n.T("The endpoint refused the request"),
	"server":                i18n.T("The endpoint had an error"),
	"truncated":             i18n.T("The reply was cut off"),
	"unsupported_parameter": i18n.T("The endpoint does not support this request"),
	"network":               i18n.T("The endpoint could not be reached"),
	"storage":               i18n.T("The run could not be stored"),
}

// MarkRun sets the attributes that scripts wait on. They are set by hand, so that they can change
// between two frames: a script that has pressed Enter must not see the run before.
func MarkRun(run api.Run) {
	element, failure := kit.ByID(runID), ""
	if run.State == api.Failed && run.Failure != nil {
		failure = run.Failure.Kind
	}
	kit.SetAttribute(element, "data-run-state", string(run.State))
	kit.SetAttribute(element, "data-run-error", failure)
}

func (p *Pane) run() app.UI {
	run := p.Open.Run()
	resume := func(tone kit.Tone, title, detail string) app.UI {
		return kit.Callout(tone, title, detail, kit.Button("play", i18n.T("Continue"), p.Continue))
	}
	status := app.Text("")
	switch run.State {
	case api.Running:
		status = activity(cmp.Or(i18n.Message(run.Activity), i18n.T("Working")))
	case api.Waiting:
		status = outcome("info", cmp.Or(i18n.Message(run.Activity), i18n.T("Waiting for your answer")))
	case api.Completed:
		switch proof := run.Board.Proof; {
		case proof == nil:
			status = outcome("check", i18n.T("Done"))
		case proof.Revision < p.Open.Workspace.Revision:
			status = board.Outdated(run.Board)
		default:
			status = board.Proof(run.Board)
		}
	case api.Unverified:
		status = board.Unproven(run.Board, kit.Button("play", i18n.T("Continue"), p.Continue))
	case api.Cancelled:
		status = resume(kit.Info, i18n.T("Stopped"), "")
	case api.Interrupted:
		status = resume(kit.Warning, i18n.T("This run was interrupted"),
			i18n.T("Its tab was closed or reloaded. No step will be repeated."))
	case api.Failed:
		status = p.failure(*cmp.Or(run.Failure, &api.Failure{}))
	}
	return app.Div().ID(runID).Class("run").Body(status)
}

func (p *Pane) failure(f api.Failure) app.UI {
	return app.Div().Class("callout failure tone-alert").Role("alert").Body(
		kit.Icon("alert"),
		app.Div().Class("callout-text").Body(
			app.Strong().Text(cmp.Or(failureTitles[f.Kind], i18n.T("The run failed"))),
			app.P().Class("vendor").Text(i18n.Message(f.Message)),
			app.P().Text(i18n.Message(f.Advice)),
			app.Div().Class("actions").Body(
				kit.When(f.Kind != "truncated", func() app.UI { return kit.Button("retry", i18n.T("Retry"), p.Continue) }),
				kit.When(f.Kind == "truncated", func() app.UI { return kit.Button("play", i18n.T("Continue"), p.Continue) }),
				kit.When(f.Kind != "storage", func() app.UI {
					return kit.Button("", i18n.T("Edit endpoint"), func() {
						p.ShowDialog(session.EndpointEditor, p.State.Settings.Endpoint)
					}).Class("quiet")
				}),
			),
		),
	)
}

func activity(text string) app.UI { return outcome("spinner", text) }

func outcome(icon, text string) app.UI {
	return app.P().Class("activity").Role("status").Body(kit.Icon(icon), app.Span().Text(text))
}
