package workspace

import (
	"context"
	"fmt"
	"time"

	"tabwright/runtime/awake"
	"tabwright/sandbox"
	"tabwright/sandbox/gateway"
)

// patience is how long a sandbox may take over one batch of files.
const patience = time.Minute

// patient makes the file calls that a save waits for, so that a sandbox which
// hangs counts as lost and cannot hold up the chat for ever.
type patient struct {
	box  sandbox.Sandbox
	life context.Context
}

// An interruption ends a save as a loss does. Otherwise each file would be tried alone, and then left out.
type interruption struct{ error }

func (i interruption) Unwrap() []error { return []error{i.error, sandbox.ErrLost} }

func within[T any](ctx context.Context, p patient, call func(context.Context) (T, error)) (T, error) {
	limited, cancel := awake.WithTimeout(ctx, patience)
	defer cancel()
	defer context.AfterFunc(p.life, cancel)()
	result, err := call(limited)
	if err != nil && limited.Err() != nil && ctx.Err() == nil {
		err = fmt.Errorf("%w answering", sandbox.ErrLost)
	} else if gateway.Interrupted(err) {
		err = interruption{err}
	}
	return result, err
}

func (p patient) Stat(ctx context.Context, paths ...string) ([]sandbox.Entry, error) {
	return within(ctx, p, func(ctx context.Context) ([]sandbox.Entry, error) { return p.box.Stat(ctx, paths...) })
}

func (p patient) List(ctx context.Context, dirs ...string) ([]sandbox.Entry, error) {
	return within(ctx, p, func(ctx context.Context) ([]sandbox.Entry, error) { return p.box.List(ctx, dirs...) })
}

func (p patient) Read(ctx context.Context, paths ...string) ([]sandbox.File, error) {
	return within(ctx, p, func(ctx context.Context) ([]sandbox.File, error) { return p.box.Read(ctx, paths...) })
}

func (p patient) Changed(ctx context.Context) ([]sandbox.Entry, error) {
	return within(ctx, p, p.box.Changed)
}

func (p patient) Apply(ctx context.Context, files ...sandbox.File) error {
	_, err := within(ctx, p, func(ctx context.Context) (any, error) { return nil, p.box.Apply(ctx, files...) })
	return err
}

// restore applies files that come from the snapshot, and so need not be read back.
func (p patient) restore(ctx context.Context, files ...sandbox.File) error {
	for i := range files {
		files[i].Saved = true
	}
	return p.Apply(ctx, files...)
}
