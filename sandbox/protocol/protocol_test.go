package protocol

import (
	"bytes"
	"context"
	"errors"
	"io"
	"io/fs"
	"net"
	"reflect"
	"testing"

	"pgregory.net/rapid"

	"tabwright/sandbox"
	"tabwright/sandbox/conformance"
	"tabwright/sandbox/sandboxtest"
)

type pipeEnd struct {
	in, out chan []byte
	life    context.Context
	end     context.CancelFunc
}

func pipe() (pipeEnd, pipeEnd) {
	a, b := make(chan []byte, 1000), make(chan []byte, 1000)
	life, end := context.WithCancel(context.Background())
	return pipeEnd{a, b, life, end}, pipeEnd{b, a, life, end}
}

func (p pipeEnd) Send(parts ...[]byte) error {
	p.out <- bytes.Join(parts, nil)
	return nil
}

func (p pipeEnd) Receive() ([]byte, error) {
	frame, err := next(p.life, p.in)
	if err != nil {
		return nil, io.EOF
	}
	return frame, nil
}

func (p pipeEnd) Close() error {
	p.end()
	return nil
}

type compactEnd struct{ pipeEnd }

func (compactEnd) Compact() {}

func connect(t *testing.T, box sandbox.Sandbox) sandbox.Sandbox {
	near, far := pipe()
	go func() { _ = Serve(t.Context(), far, box) }()
	return NewClient(near)
}

type provider struct{ t *testing.T }

func (p provider) Open(context.Context, sandbox.Spec) (sandbox.Sandbox, error) {
	return connect(p.t, sandboxtest.New(p.t)), nil
}

func TestConformance(t *testing.T) {
	for _, c := range conformance.Portable {
		t.Run(c.Name, func(t *testing.T) {
			if err := c.Run(t.Context(), provider{t}); err != nil {
				t.Error(err)
			}
		})
	}
}

func TestFilesSurviveFramingAndACutIsNoticed(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var files []sandbox.File
		saved := rapid.Bool().Draw(t, "saved")
		for _, data := range rapid.SliceOfN(rapid.SliceOfN(rapid.Byte(), 1, 50), 1, 5).Draw(t, "contents") {
			entry := sandbox.Entry{
				Path: rapid.String().Draw(t, "path"), Kind: sandbox.Regular, Size: rapid.Int64().Draw(t, "size"),
				Mode: fs.FileMode(rapid.Uint32().Draw(t, "mode")), Target: rapid.String().Draw(t, "target"),
			}
			files = append(files, sandbox.File{Entry: entry, Data: data, Saved: saved})
		}
		near, far := pipe()
		sender := rapid.SampledFrom([]Conn{near, compactEnd{near}}).Draw(t, "sender")
		if err := send(sender, withFiles(message{}, files)); err != nil {
			t.Fatal(err)
		}
		frame := <-far.in
		far.in <- frame
		far.in <- frame[:rapid.IntRange(0, len(frame)-1).Draw(t, "cut")]
		whole, _ := receive(far)
		if got, err := whole.files(); err != nil || !reflect.DeepEqual(got, files) {
			t.Fatalf("got %v, %v", got, err)
		}
		if _, err := receive(far); !errors.Is(err, errMalformed) {
			t.Fatalf("a cut message gave %v", err)
		}
	})
}

func TestAnyTableIsReadOrRefused(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		table := rapid.SliceOf(rapid.SampledFrom([]byte{0, 0, 1, 2, 'a', 0xff})).Draw(t, "table")
		if entries, sizes, ok := decodeTable(table); ok && 5*len(entries)+len(sizes) >= len(table) {
			t.Fatalf("%d bytes gave %v and %v", len(table), entries, sizes)
		}
	})
}

// slow holds back the replies of Changed and Start until it is let go.
type slow struct {
	sandbox.Sandbox
	giveUp  context.CancelFunc
	letGo   chan struct{}
	started chan sandbox.Process
}

func (s slow) Changed(ctx context.Context) ([]sandbox.Entry, error) {
	defer func() { s.giveUp(); <-s.letGo }()
	return s.Sandbox.Changed(ctx)
}

func (s slow) Start(ctx context.Context, cmd sandbox.Command) (sandbox.Process, error) {
	defer func() { s.giveUp(); <-s.letGo }()
	process, err := s.Sandbox.Start(ctx, cmd)
	s.started <- process
	return process, err
}

func newSlow(t *testing.T) (context.Context, slow) {
	ctx, cancel := context.WithCancel(t.Context())
	return ctx, slow{sandboxtest.New(t), cancel, make(chan struct{}), make(chan sandbox.Process, 1)}
}

func TestChangesThatACallerGaveUpGoToTheNext(t *testing.T) {
	ctx, served := newSlow(t)
	box := connect(t, served)
	write := func(path string) {
		if err := box.Apply(t.Context(), sandbox.File{Entry: sandbox.Entry{Path: path, Kind: sandbox.Regular}}); err != nil {
			t.Fatal(err)
		}
	}
	write("first")
	if _, err := box.Changed(ctx); !errors.Is(err, context.Canceled) {
		t.Fatalf("got %v", err)
	}
	write("second")
	close(served.letGo)
	if got, err := box.Changed(t.Context()); len(got) != 2 || got[0].Path != "first" || got[1].Path != "second" {
		t.Fatalf("got %v, %v", got, err)
	}
}

func TestAStartThatWasGivenUpLeavesNoProcess(t *testing.T) {
	ctx, served := newSlow(t)
	if _, err := connect(t, served).Start(ctx, sandbox.Command{Line: "sleep 600"}); !errors.Is(err, context.Canceled) {
		t.Fatalf("got %v", err)
	}
	close(served.letGo)
	if code, err := (<-served.started).Wait(t.Context()); code != 137 {
		t.Fatalf("got %d, %v", code, err)
	}
}

func TestTheClientLearnsOfALostSandbox(t *testing.T) {
	served := sandboxtest.New(t)
	box := connect(t, served)
	if err := served.Close(); err != nil {
		t.Fatal(err)
	}
	for range box.Events() {
	}
	if _, err := box.List(t.Context(), "."); !errors.Is(err, sandbox.ErrLost) {
		t.Fatalf("got %v", err)
	}
}

func TestAConnectionCarriesBytesBothWays(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	sent := bytes.Repeat([]byte("0123456789\n"), 30_000)
	go func() {
		if conn, err := listener.Accept(); err == nil {
			defer conn.Close()
			_, _ = io.CopyN(conn, conn, int64(len(sent)))
		}
	}()
	conn, err := connect(t, sandboxtest.New(t)).Dial(t.Context(), listener.Addr().(*net.TCPAddr).Port)
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()
	go func() { _, _ = conn.Write(sent) }()
	if got, err := io.ReadAll(conn); err != nil || !bytes.Equal(got, sent) {
		t.Fatalf("got %d of %d bytes, %v", len(got), len(sent), err)
	}
}
