package service

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"

	"tabwright/resources"
	"tabwright/runtime/api"
	"tabwright/runtime/store"
)

// routes maps a path to its function, which is given the two parts of the request's body.
type routes map[string]func(ctx context.Context, line, data []byte, w io.Writer) error

func (r routes) ServeHTTP(w http.ResponseWriter, req *http.Request) {
	serve := r[req.URL.Path]
	if serve == nil {
		http.NotFound(w, req)
		return
	}
	reply := &reply{w: w}
	body, err := io.ReadAll(req.Body)
	if err == nil {
		line, data, _ := bytes.Cut(body, []byte("\n"))
		err = serve(req.Context(), line, data, reply)
	}
	if err != nil && !reply.begun {
		http.Error(w, err.Error(), statusOf(err))
	}
}

// reply sends each write on at once.
type reply struct {
	w     http.ResponseWriter
	begun bool
}

func (r *reply) Write(data []byte) (int, error) {
	r.begun = true
	n, err := r.w.Write(data)
	if flusher, ok := r.w.(http.Flusher); ok {
		flusher.Flush()
	}
	return n, err
}

func statusOf(err error) int {
	if refusal, ok := errors.AsType[*api.Error](err); ok {
		return refusal.Status
	}
	switch {
	case errors.As(err, new(resources.LimitError)):
		return http.StatusRequestEntityTooLarge
	case errors.Is(err, fs.ErrNotExist):
		return http.StatusNotFound
	case errors.Is(err, store.ErrFailed), errors.Is(err, store.ErrFull):
		return http.StatusInsufficientStorage
	}
	return http.StatusBadRequest
}

func refuse(status int, format string, args ...any) error {
	return &api.Error{Status: status, Message: fmt.Sprintf(format, args...)}
}

func handle[In any](r routes, path string, fn func(context.Context, In, []byte, io.Writer) error) {
	r[path] = func(ctx context.Context, line, data []byte, w io.Writer) error {
		var in In
		if err := json.Unmarshal(line, &in); err != nil {
			return err
		}
		return fn(ctx, in, data, w)
	}
}

func encode(w io.Writer, out any) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false) // the page parses this as JSON only, and escapes would double its work
	return encoder.Encode(out)
}

func upload[In, Out any](r routes, path api.Upload[In, Out], fn func(context.Context, In, []byte) (Out, error)) {
	handle(r, string(path), func(ctx context.Context, in In, data []byte, w io.Writer) error {
		out, err := fn(ctx, in, data)
		if err != nil {
			return err
		}
		return encode(w, out)
	})
}

func route[In, Out any](r routes, path api.Route[In, Out], fn func(context.Context, In) (Out, error)) {
	upload(r, api.Upload[In, Out](path), func(ctx context.Context, in In, _ []byte) (Out, error) { return fn(ctx, in) })
}

func command[In any](r routes, path api.Route[In, api.None], fn func(context.Context, In) error) {
	route(r, path, func(ctx context.Context, in In) (api.None, error) { return api.None{}, fn(ctx, in) })
}

func stream[In, Out any](r routes, path api.Stream[In, Out], fn func(context.Context, In, func(Out) error) error) {
	handle(r, string(path), func(ctx context.Context, in In, _ []byte, w io.Writer) error {
		return fn(ctx, in, func(out Out) error { return encode(w, out) })
	})
}

// download takes the bytes whole, since a failure halfway through a reply could not be reported.
func download[In any](r routes, path api.Download[In], fn func(context.Context, In) ([]byte, error)) {
	handle(r, string(path), func(ctx context.Context, in In, _ []byte, w io.Writer) error {
		data, err := fn(ctx, in)
		if err == nil {
			_, err = w.Write(data)
		}
		return err
	})
}
