package service

import (
	"context"
	"reflect"
	"sync"
	"time"
)

// The least time between two messages of a stream. Changes in between are merged, which keeps the page's thread free
// however fast a model writes.
const (
	pace    = 40 * time.Millisecond
	runPace = 120 * time.Millisecond // for the streams that change all through a run
)

// signal wakes everyone who waits on it.
type signal struct {
	mu sync.Mutex
	ch chan struct{}
}

func (s *signal) fire() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.ch != nil {
		close(s.ch)
		s.ch = nil
	}
}

func (s *signal) next() <-chan struct{} {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.ch == nil {
		s.ch = make(chan struct{})
	}
	return s.ch
}

// follow calls flush now and after every change, until it fails or the context ends.
func follow(ctx context.Context, changed *signal, flush func() error) error {
	return followAt(ctx, pace, changed, flush)
}

func followAt(ctx context.Context, pace time.Duration, changed *signal, flush func() error) error {
	for {
		next := changed.next()
		if err := flush(); err != nil {
			return err
		}
		time.Sleep(pace)
		select {
		case <-next:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// whenDifferent returns a flush that sends a value unless it is the one sent last.
func whenDifferent[T any](get func() T, send func(T) error) func() error {
	var last *T
	return func() error {
		now := get()
		if last != nil && reflect.DeepEqual(*last, now) {
			return nil
		}
		last = &now
		return send(now)
	}
}
