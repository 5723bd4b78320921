//go:build js

package board

import (
	"strings"

	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"tabwright/app/i18n"
	"tabwright/app/kit"
	"tabwright/runtime/api"
)

// Proof draws the end of a run that a check has completed.
func Proof(board api.Board) app.UI {
	return ending(kit.Success, i18n.T("Done and verified"), board, passed(board.Proof))
}

// Outdated draws the end of such a run once the workspace has moved on from the files that were checked.
func Outdated(board api.Board) app.UI {
	return ending(kit.Info, i18n.T("Done, but not verified on the present files"), board, passed(board.Proof))
}

func passed(check *api.Check) app.UI {
	return kit.Around(i18n.T("%s passed at revision %d.", kit.Slot, check.Revision), app.Code().Text(check.Command))
}

// Unproven draws the end of an unverified run.
func Unproven(board api.Board, action app.UI) app.UI {
	reason := app.P().Text(i18n.Message(board.Unproven))
	return ending(kit.Warning, i18n.T("Not verified"), board, reason, action)
}

func ending(tone kit.Tone, title string, board api.Board, reason app.UI, actions ...app.UI) app.HTMLDiv {
	return app.Div().Class("callout ending", "tone-"+string(tone)).Role("status").Body(
		kit.Icon(string(tone)),
		app.Div().Class("callout-text").Body(
			app.Strong().Text(title), reason, ChangedTests(board), failedBefore(board),
		),
		app.Div().Class("actions").Body(actions...),
	)
}

// ChangedTests names the tests that the run changed, since a check is worth only as much as they are.
func ChangedTests(board api.Board) app.UI {
	return kit.When(len(board.Tests) > 0, func() app.UI {
		return app.P().Class("hint").Text(i18n.T("Tests changed by this run: %s", strings.Join(board.Tests, ", ")))
	})
}

func failedBefore(board api.Board) app.UI {
	return kit.When(board.Baseline != nil, func() app.UI {
		sentence := i18n.T("Before any change, %s failed", kit.Slot) +
			strings.TrimSuffix(": "+strings.Join(board.Baseline.Failures, "; "), ": ")
		return kit.Around(sentence, app.Code().Text(board.Baseline.Command)).Class("hint")
	})
}
