package session

import (
	"context"

	"tabwright/runtime/api"
)

// A lane runs actions one after another. Each chat has its own, so that one
// whose sandbox is slow holds up no other.
type lane struct {
	last <-chan struct{} // closed once the newest action is over
}

// inOrder runs work after the earlier actions of the lane and the earlier changes
// of settings, and then done on the UI's goroutine.
func (s *Session) inOrder(l *lane, work func(context.Context) error, done func(error)) {
	earlier := []<-chan struct{}{l.last, s.shared.last}
	over := make(chan struct{})
	l.last = over
	s.unfinished++
	go func() {
		for _, action := range earlier {
			if action != nil {
				<-action
			}
		}
		err := work(context.Background())
		s.host.Post(func() {
			s.unfinished--
			done(err)
			s.Changed()
			close(over)
		})
	}()
}

// act runs work in a chat's lane, by which time even a chat that was only just asked for has its ID.
func (s *Session) act(c *Conversation, work func(context.Context, api.Chat) error, done func(error)) {
	s.inOrder(&c.lane, func(ctx context.Context) error {
		if c.origin.ID == "" {
			return c.unopened
		}
		return work(ctx, c.origin)
	}, done)
}

// Ask makes a request at once, whatever else is waiting, and calls done on the UI's goroutine.
func Ask[In, Out any](s *Session, route api.Route[In, Out], in In, done func(Out, error)) {
	Await(s, func(ctx context.Context) (Out, error) { return route.Call(ctx, s.Transport, in) }, done)
}

// Await runs work, which may block, and calls done on the UI's goroutine.
func Await[Out any](s *Session, work func(context.Context) (Out, error), done func(Out, error)) {
	go func() {
		out, err := work(context.Background())
		s.host.Post(func() {
			done(out, err)
			s.Changed()
		})
	}()
}

// Tell makes a request at once, and speaks of it only if it fails.
func Tell[In any](s *Session, route api.Route[In, api.None], in In) {
	Ask(s, route, in, func(_ api.None, err error) { s.Report(err) })
}

// watch follows a stream on the UI's goroutine. Nothing arrives once the context has ended.
func watch[In, Out any](
	ctx context.Context, s *Session, stream api.Stream[In, Out], in In, receive func(Out), failed func(error),
) {
	post := func(fn func()) {
		s.host.Post(func() {
			if ctx.Err() == nil {
				fn()
			}
		})
	}
	go func() {
		err := stream.Watch(ctx, s.Transport, in, func(out Out) { post(func() { receive(out) }) })
		post(func() {
			failed(err)
			s.Changed()
		})
	}()
}
