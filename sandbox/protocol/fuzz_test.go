package protocol

import (
	"testing"

	"tabwright/sandbox"
)

// Whatever a sandbox answers, each call returns, with an error or with one result for each path.
func FuzzReplies(f *testing.F) {
	f.Add(`"entries":[{"path":"a","kind":"file"},{"path":"b"}],"sizes":[2,0]}` + "\nhi")
	f.Add(`"error":{"code":"lost","message":"gone"}}`)
	f.Add(`"handle":1,"numbers":[3,4],"stderr":true,"sizes":[-1]}` + "\n")
	f.Add(`"table":8}` + "\n\x01\x01a\x00\x00\x00\x00\x02hi")
	f.Fuzz(func(t *testing.T, reply string) {
		near, far := pipe()
		go func() {
			defer far.Close()
			for range 50 {
				request, err := receive(far)
				if err != nil {
					return
				} else if request.Op == opEvent {
					continue
				}
				// It is given the right ID, or the call would rightly go on waiting.
				answer, err := receive(oneFrame("{" + reply))
				if answer.ID, answer.Sizes = request.ID, nil; err != nil || send(far, answer) != nil {
					return
				}
			}
		}()
		box := NewClient(near)
		defer box.Close()
		if entries, err := box.Stat(t.Context(), "a", "b"); err == nil && len(entries) != 2 {
			t.Errorf("Stat gave %v", entries)
		}
		if files, err := box.Read(t.Context(), "a", "b"); err == nil && len(files) != 2 {
			t.Errorf("Read gave %v", files)
		}
		if conn, err := box.Dial(t.Context(), 1); err == nil {
			if n, _ := conn.Read(make([]byte, 1)); n > 1 {
				t.Errorf("a read of one byte gave %d", n)
			}
		}
		if process, err := box.Start(t.Context(), sandbox.Command{}); err == nil {
			for range process.Output() {
			}
			_, _ = process.Wait(t.Context())
		}
	})
}

type oneFrame string

func (oneFrame) Send(...[]byte) error       { return nil }
func (f oneFrame) Receive() ([]byte, error) { return []byte(f), nil }
func (oneFrame) Close() error               { return nil }
