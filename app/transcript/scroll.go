//go:build js

package transcript

import (
	"syscall/js"

	"tabwright/app/kit"
	"tabwright/browser/jsx"
)

// nearEnd is how many pixels short of the end still count as being there.
const nearEnd = 24

// A scroller follows the end of the transcript until the user scrolls up, and again once they are back.
type scroller struct {
	element js.Value
	stuck   bool
	top     float64
}

func newScroller() *scroller {
	s := &scroller{element: kit.ByID(ScrollerID), stuck: true}
	jsx.Listen(s.element, "scroll", func(js.Value) { s.notice() })
	jsx.Listen(kit.ByID(LatestID), "click", func(js.Value) { s.stick() })
	// An observer runs after layout, so measuring in it costs nothing.
	observer := js.Global().Get("ResizeObserver").New(js.FuncOf(func(js.Value, []js.Value) any {
		if s.notice(); s.stuck {
			s.stick()
		}
		return nil
	}))
	observer.Call("observe", s.element)
	observer.Call("observe", s.element.Get("firstElementChild"))
	return s
}

// notice works out from the position whether the user has left the end or come back to it.
func (s *scroller) notice() {
	top := s.element.Get("scrollTop").Float()
	atEnd := s.element.Get("scrollHeight").Float()-top-s.element.Get("clientHeight").Float() < nearEnd
	s.stuck, s.top = atEnd || s.stuck && top >= s.top, top
	kit.ByID(LatestID).Set("hidden", s.stuck)
}

func (s *scroller) stick() {
	// The welcome and the first form are read from their top.
	if s.element.Call("querySelector", ".log > *").Truthy() {
		s.element.Set("scrollTop", s.element.Get("scrollHeight"))
	}
	s.stuck, s.top = true, s.element.Get("scrollTop").Float()
	kit.ByID(LatestID).Set("hidden", true)
}

func (s *scroller) release() {
	if s != nil {
		s.stuck = false
	}
}

// shrink covers the removal of rows, until the result is called. That moves the position as scrolling up does.
func (s *scroller) shrink() (done func()) {
	if s != nil {
		s.notice()
	}
	return func() {
		if s != nil && s.stuck {
			s.stick()
		}
	}
}

// hold keeps an element where it is on screen while rows arrive above it, until the result is called.
func (s *scroller) hold(element js.Value) (done func()) {
	if s == nil || s.stuck || !element.Truthy() {
		return func() {}
	}
	position := func() float64 { return element.Call("getBoundingClientRect").Get("top").Float() }
	before := position()
	return func() { s.element.Call("scrollBy", 0, position()-before) }
}
