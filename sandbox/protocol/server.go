package protocol

import (
	"context"
	"errors"
	"fmt"
	"io"
	"sync"

	"tabwright/sandbox"
)

// recvSize is the most that one reply carries from a connection.
const recvSize = 64 << 10

type server struct {
	box  sandbox.Sandbox
	lose context.CancelCauseFunc

	downloads map[op]*downloads

	mu      sync.Mutex
	cancels map[int]context.CancelFunc
	handles map[int]any // by the ID of the request that made them
}

// Serve answers a client until it leaves, the context ends or the sandbox is
// lost, and then closes both conn and box. A client that leaves is no error.
func Serve(ctx context.Context, conn Conn, box sandbox.Sandbox) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	defer context.AfterFunc(ctx, func() { _ = conn.Close() })()
	s := &server{box: box, lose: cancel, cancels: map[int]context.CancelFunc{}, handles: map[int]any{}}
	s.downloads = map[op]*downloads{opRegistry: newDownloads(ctx), opOutside: newDownloads(ctx)}
	for {
		request, err := receive(conn)
		if err != nil {
			if errors.Is(err, io.EOF) {
				err = context.Cause(ctx)
			}
			return errors.Join(err, conn.Close(), box.Close())
		}
		s.begin(ctx, conn, request)
	}
}

func (s *server) begin(ctx context.Context, conn Conn, request message) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if request.Op == opCancel {
		if cancel := s.cancels[request.ID]; cancel != nil {
			cancel()
		}
		return
	}
	serving := ctx
	ctx, cancel := context.WithCancel(ctx)
	s.cancels[request.ID] = cancel
	go func() {
		defer cancel()
		reply, err := s.answer(ctx, request)
		if errors.Is(err, context.Canceled) && serving.Err() != nil {
			return // the connection is about to close, which tells the client the true cause
		} else if err != nil {
			reply = message{Error: NewError(err)}
		}
		reply.ID = request.ID
		s.mu.Lock()
		delete(s.cancels, request.ID)
		s.mu.Unlock()
		if err := send(conn, reply); err != nil {
			s.lose(err)
		}
	}()
}

func (s *server) answer(ctx context.Context, request message) (reply message, err error) {
	switch request.Op {
	case opStat:
		reply.Entries, err = s.box.Stat(ctx, request.Paths...)
	case opList:
		reply.Entries, err = s.box.List(ctx, request.Paths...)
	case opChanged:
		reply.Entries, err = s.box.Changed(ctx)
	case opRead:
		files, err := s.box.Read(ctx, request.Paths...)
		return withFiles(reply, files), err
	case opApply:
		files, err := request.files()
		if err != nil {
			return reply, err
		}
		return reply, s.box.Apply(ctx, files...)
	case opEvent:
		reply.Event, err = next(ctx, s.box.Events())
		if errors.Is(err, io.EOF) {
			s.lose(sandbox.ErrLost)
		}
	case opStart:
		if request.Command == nil {
			return reply, errMalformed
		}
		process, err := s.box.Start(ctx, *request.Command)
		return s.keep(request, process, err)
	case opDial:
		conn, err := s.box.Dial(ctx, request.Numbers[0])
		return s.keep(request, conn, err)
	case opRegistry, opOutside, opWanted, opSupply:
		if s.downloads[request.Source] == nil {
			return reply, errMalformed
		}
		return s.downloads[request.Source].answer(ctx, s.box, request)
	default:
		return s.answerOnHandle(ctx, request)
	}
	return reply, err
}

func (s *server) keep(request message, held any, err error) (message, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if err == nil {
		s.handles[request.ID] = held
	}
	return message{Handle: request.ID, Isolation: isolationOf(held)}, err
}

func (s *server) answerOnHandle(ctx context.Context, request message) (message, error) {
	s.mu.Lock()
	held := s.handles[request.Handle]
	if request.Op == opRelease {
		delete(s.handles, request.Handle)
	}
	s.mu.Unlock()
	switch held := held.(type) {
	case sandbox.Isolated:
		return answerOnIsolated(ctx, held, request)
	case sandbox.Process:
		return answerOnProcess(ctx, held, request)
	case io.ReadWriteCloser:
		return answerOnConnection(held, request)
	}
	return message{}, fmt.Errorf("%s: %w", request.Op, io.ErrClosedPipe)
}

func answerOnProcess(ctx context.Context, process sandbox.Process, request message) (reply message, err error) {
	switch request.Op {
	case opOutput:
		chunk, err := next(ctx, process.Output())
		return withData(message{Stderr: chunk.Stderr}, chunk.Data), err
	case opWait:
		reply.Numbers[0], err = process.Wait(ctx)
	case opInput:
		err = process.Write(ctx, request.data())
	case opResize:
		err = process.Resize(ctx, request.Numbers[0], request.Numbers[1])
	case opKill:
		err = process.Kill(ctx)
	case opRelease:
	default:
		err = errMalformed
	}
	return reply, err
}

func answerOnConnection(conn io.ReadWriteCloser, request message) (reply message, err error) {
	switch request.Op {
	case opRecv:
		data := make([]byte, recvSize)
		n, err := io.ReadAtLeast(conn, data, 1)
		return withData(reply, data[:n]), err
	case opSend:
		_, err = conn.Write(request.data())
	case opRelease:
		err = conn.Close()
	default:
		err = errMalformed
	}
	return reply, err
}

// next receives one value, or io.EOF from a closed channel.
func next[T any](ctx context.Context, values <-chan T) (value T, err error) {
	select {
	case value, ok := <-values:
		if !ok {
			return value, io.EOF
		}
		return value, nil
	case <-ctx.Done():
		return value, context.Cause(ctx)
	}
}
