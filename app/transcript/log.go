//go:build js

// Package transcript draws a chat's items straight into the DOM. go-app matches
// children by position and redraws every ancestor of a change, whereas a reply
// changes one block many times a second and earlier pages arrive at the top.
package transcript

import (
	"syscall/js"

	"tabwright/app/kit"
	"tabwright/browser/jsx"
	"tabwright/runtime/api"
)

// The elements that the chat pane provides.
const (
	ScrollerID = "scroller" // its only child holds the log and what surrounds it
	LogID      = "log"
	LatestID   = "latest" // the button that scrolls to the end
)

// Actions are what the buttons of a transcript do.
type Actions struct {
	Answer   func(choice string)
	Undo     func(item string)
	ViewFile func(path string)
	Edit     func(message api.Item) // nil where the messages are not the user's own
	Explain  func(title string, err error)
	AttachmentActions
}

// Log is the open chat's transcript.
type Log struct {
	element  js.Value
	scroller *scroller // nil in an inset
	unlisten func()
	post     func(func())
	actions  Actions
	rows     map[string]*row
}

// A row is an item and its element.
type row struct {
	item    api.Item
	kind    api.ItemKind // that the element was made for
	element js.Value
	draw    func(api.Item)
}

// Attach takes over the chat pane's elements. Post must run its function on the UI's goroutine.
func Attach(post func(func()), actions Actions) *Log {
	l := Inset(kit.ByID(LogID), post, actions)
	l.scroller = newScroller()
	return l
}

// Inset draws a transcript into any element, and leaves scrolling to the browser.
func Inset(element js.Value, post func(func()), actions Actions) *Log {
	l := &Log{element: element, post: post, actions: actions, rows: map[string]*row{}}
	l.unlisten = jsx.Listen(l.element, "click", l.clicked)
	return l
}

// Close empties an inset and lets go of its element.
func (l *Log) Close() {
	l.unlisten()
	l.element.Call("replaceChildren")
}

// Clear empties the log, for another chat.
func (l *Log) Clear() {
	clear(l.rows)
	l.element.Call("replaceChildren")
	l.ShowLatest()
}

// ShowLatest scrolls to the end and stays there.
func (l *Log) ShowLatest() { l.scroller.stick() }

// Apply takes the next update of the chat's stream.
func (l *Log) Apply(update api.Update) {
	for _, item := range update.Items {
		r := l.rows[item.ID]
		if r == nil {
			r = &row{}
			l.rows[item.ID] = r
		}
		kept := min(item.BlocksFrom, len(r.item.Blocks))
		item.Blocks = append(r.item.Blocks[:kept], item.Blocks...)
		r.item = item
		l.paint(r)
	}
	if update.Order != nil {
		l.arrange(*update.Order)
	}
}

func (l *Log) paint(r *row) {
	if r.kind != r.item.Kind {
		old := r.element
		r.kind = r.item.Kind
		r.element, r.draw = build(r.item)
		if r.item.Tool != nil && showsImages(r.item.Tool.Name) {
			r.element, r.draw = l.withImages(r.element, r.draw)
		} else {
			r.element = l.withAttachments(r.item, r.element)
		}
		if r.kind == api.UserItem && l.actions.Edit != nil {
			r.element = element("div", "editable", r.element, editButton(r.item.ID))
		}
		if old.Truthy() {
			old.Call("replaceWith", r.element)
		}
	}
	// Screen readers wait with a busy item, and then read it whole.
	r.element.Call("setAttribute", "aria-busy", r.item.Live && r.kind != api.QuestionItem)
	r.draw(r.item)
}

// arrange puts the rows in order and drops the others. It moves no row that is already in its place.
func (l *Log) arrange(order []string) {
	rows := make(map[string]*row, len(order))
	for _, id := range order {
		if r := l.rows[id]; r != nil {
			rows[id] = r
			delete(l.rows, id)
		}
	}
	if len(l.rows) > 0 {
		defer l.scroller.shrink()()
	}
	for _, r := range l.rows {
		r.element.Call("remove")
	}
	l.rows = rows
	next := l.element.Get("firstChild")
	defer l.scroller.hold(next)()
	for _, id := range order {
		if r := rows[id]; r != nil && r.element.Equal(next) {
			next = next.Get("nextSibling")
		} else if r != nil {
			l.element.Call("insertBefore", r.element, next)
		}
	}
}

// clicked serves all buttons of the log. Only those made here have the property "action": Markdown cannot set it.
func (l *Log) clicked(event js.Value) {
	control := event.Get("target").Call("closest", "button, summary")
	if !control.Truthy() {
		return
	}
	argument := control.Get("argument").String()
	switch action := control.Get("action"); {
	case !action.Truthy():
		// What the user unfolds must not be scrolled away.
		l.scroller.release()
	case action.String() == answerAction:
		l.post(func() { l.actions.Answer(argument) })
	case action.String() == undoAction:
		l.post(func() { l.actions.Undo(argument) })
	case action.String() == viewAction:
		l.post(func() { l.actions.ViewFile(argument) })
	case action.String() == attachmentAction:
		l.post(func() { l.useAttachment(control) })
	case action.String() == editAction:
		message := l.rows[argument].item
		l.post(func() { l.actions.Edit(message) })
	case action.String() == copyAction:
		l.copyCode(control)
	}
}
