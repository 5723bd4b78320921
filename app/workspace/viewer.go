//go:build js

package workspace

import (
	"path"
	"strings"

	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"tabwright/app/i18n"
	"tabwright/app/kit"
	"tabwright/app/session"
	"tabwright/app/transfer"
)

// latin1 is the encoding in which the Worker gives a file that is not Unicode.
const latin1 = "Latin-1"

// viewer shows the open files' tabs, and the viewed one as befits it.
type viewer struct {
	app.Compo
	session.View
	Chat string

	views int // as of the last time that it took the focus
}

func (v *viewer) CompoID() string { return v.Chat }

func (v *viewer) OnMount(ctx app.Context)  { ctx.Defer(v.arrive) }
func (v *viewer) OnUpdate(ctx app.Context) { ctx.Defer(v.arrive) }

// OnDismount keeps the keyboard in the pane when the last file is closed.
func (v *viewer) OnDismount() {
	if v.Open.Chat.ID == v.Chat && focusIsFree() {
		kit.Focus(treeID)
	}
}

// arrive shows the tab of a file that was asked for, and gives it the focus until the editor can take that.
func (v *viewer) arrive(app.Context) {
	tab := kit.Document().Call("querySelector", ".viewer [aria-current=true]")
	if v.views == v.Open.Files.Views || !tab.Truthy() {
		return
	}
	v.views = v.Open.Files.Views
	tab.Get("parentElement").Call("scrollIntoView", map[string]any{"inline": "nearest", "block": "nearest"})
	if focusIsFree() {
		tab.Call("focus")
	}
}

// focusIsFree reports whether the keyboard is nowhere, or on what has led to a file and is of no more use.
func focusIsFree() bool {
	focused := kit.Document().Get("activeElement")
	return focused.Call("matches", "body, .strip *").Bool() || !focused.Get("offsetParent").Truthy()
}

func (v *viewer) Render() app.UI {
	f := &v.Open.Files
	d := f.Viewed
	if d == nil {
		return app.Div() // it is about to be removed
	}
	mediaType := imageTypes[strings.ToLower(path.Ext(d.Path))]
	return app.Div().Class("viewer").Body(
		app.Div().Class("strip-bar").Body(
			kit.IconButton("back", i18n.T("Back to the files"), v.back).Class("back"),
			app.Div().Class("strip").Role("group").Aria("label", i18n.T("Open files")).
				Body(kit.Each(f.Documents, v.tab)...),
		),
		v.bar(d),
		kit.When(d.Conflict, func() app.UI {
			return kit.Callout(kit.Warning, i18n.T("This file has changed since you opened it"),
				i18n.T("Your edit is not saved."),
				kit.Button("", i18n.T("Keep mine"), func() { v.SaveFile(true) }),
				kit.Button("", i18n.T("Discard mine"), v.DiscardEdit))
		}),
		kit.When(d.Problem != "", func() app.UI { return kit.Callout(kit.Danger, d.Problem, "") }),
		kit.When(d.Encoding == latin1 && mediaType == "", func() app.UI {
			return kit.Callout(kit.Warning, i18n.T("Not UTF-8, shown as Latin-1"),
				i18n.T("If it is in another encoding, such as Shift JIS or GBK, change only its ASCII, or save it as UTF-8 first."))
		}),
		kit.When(d.Hash != "" && mediaType != "", func() app.UI {
			return &image{Session: v.Session, Path: d.Path, Hash: d.Hash, MediaType: mediaType}
		}),
		kit.When(d.Opaque != "" && mediaType == "", func() app.UI {
			return app.Div().Class("binary").TabIndex(0).Role("group").Aria("label", i18n.T("The file's first bytes")).
				Body(app.P().Class("hint").Text(i18n.Message(d.Opaque)), app.Pre().Text(d.Dump))
		}),
		&editor{View: v.View},
	)
}

func (v *viewer) tab(d *session.Document) app.UI {
	name := d.Path
	return stripTab(name, path.Base(name), name, d == v.Open.Files.Viewed,
		func() { v.ViewFile(name) }, func() { v.CloseFile(name, false) }).DataSet("edited", d.Edited())
}

// stripTab draws a tab that can be closed.
func stripTab(id, label, title string, current bool, show, close func()) app.HTMLDiv {
	return app.Div().Body(
		app.Button().Type("button").Attr("title", title).Aria("current", current).Text(label).OnClick(kit.Do(show, id)),
		kit.IconButton("close", i18n.T("Close %s", label), close, id),
	)
}

func (v *viewer) bar(d *session.Document) app.UI {
	return app.Div().Class("viewer-bar").Body(
		app.Code().Class("subject").Attr("title", d.Path).Text(d.Path),
		kit.When(d.Edited() && !d.Conflict, func() app.UI {
			return app.Div().Class("actions").Body(
				kit.Button("", i18n.T("Discard"), v.DiscardEdit).Class("quiet"),
				kit.Button("", i18n.T("Save"), func() { v.SaveFile(false) }).Class("primary").Disabled(d.Saving),
			)
		}),
		kit.When(d.Hash != "" && !d.Edited(), func() app.UI {
			return app.Div().Class("actions").Body(
				app.Span().Class("hint").Text(d.Encoding),
				app.Span().Class("hint").Text(kit.Size(d.Size)),
				kit.IconButton("download", i18n.T("Download file"), func() {
					transfer.Download(v.Session, v.Open.Files.Viewed.Path)
				}),
			)
		}),
	)
}

// back returns to the tree or the search, and takes the keyboard along.
func (v *viewer) back() {
	kit.Document().Call("querySelector", ".files").Get("dataset").Set("front", "side")
	if v.Open.Files.Searching {
		kit.Focus(searchID)
	} else {
		kit.Focus(treeID)
	}
	v.ViewFile("")
}
