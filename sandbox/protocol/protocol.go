// Package protocol carries the sandbox interface over any channel of messages,
// so that all providers share one client.
//
// The client asks and the server answers. Output, events and connections are
// pulled by requests that wait, which holds back a sender that nobody reads.
package protocol

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"

	"tabwright/sandbox"
)

// Conn delivers whole messages in order.
type Conn interface {
	// Send sends the parts as one message. It does not wait for the peer.
	Send(parts ...[]byte) error
	// Receive waits for a message. It fails once either side has closed.
	Receive() ([]byte, error)
	Close() error
}

type op string

const (
	opCancel  op = "cancel" // of the request with the same ID; it has no reply of its own
	opStat    op = "stat"
	opList    op = "list"
	opRead    op = "read"
	opApply   op = "apply"
	opChanged op = "changed"
	opEvent   op = "event"
	opStart   op = "start"
	opOutput  op = "output"
	opWait    op = "wait"
	opInput   op = "input"
	opResize  op = "resize"
	opKill    op = "kill"
	opDial    op = "dial"
	opRecv    op = "recv"
	opSend    op = "send"
	opRelease op = "release" // of a process or a connection

	// The sandbox's requests to the registry and to outside hosts, which the client pulls as it does events.
	opRegistry op = "registry"
	opOutside  op = "outside"
	opWanted   op = "wanted"
	opSupply   op = "supply"
)

// A message is a request, or the reply with its ID. It travels as one line of
// JSON, which its blobs follow.
type message struct {
	ID      int              `json:"id"`
	Op      op               `json:"op,omitempty"`
	Handle  int              `json:"handle,omitempty"`
	Numbers [2]int           `json:"numbers,omitzero"` // a port, an exit code, or columns and rows
	Paths   []string         `json:"paths,omitempty"`
	Entries []sandbox.Entry  `json:"entries,omitempty"`
	Command *sandbox.Command `json:"command,omitempty"`
	Event   sandbox.Event    `json:"event,omitzero"`
	Stderr  bool             `json:"stderr,omitempty"`
	Saved   bool             `json:"saved,omitempty"` // of every file
	Error   *Error           `json:"error,omitempty"`
	Sizes   []int            `json:"sizes,omitempty"`
	Table   int              `json:"table,omitempty"` // its length, where one stands in for Entries and Sizes

	Source   op                `json:"source,omitempty"` // of a download: opRegistry or opOutside
	Request  *sandbox.Request  `json:"request,omitempty"`
	Response *sandbox.Response `json:"response,omitempty"`

	Isolation isolation `json:"isolation,omitzero"`

	blobs [][]byte
}

var errMalformed = errors.New("the sandbox's connection carried a malformed message")

func send(conn Conn, m message) error {
	for _, blob := range m.blobs {
		m.Sizes = append(m.Sizes, len(blob))
	}
	var table []byte
	if _, compact := conn.(Compact); compact && len(m.Entries) > 0 {
		table = encodeTable(m.Entries, m.Sizes)
		m.Entries, m.Sizes = nil, nil
	}
	m.Table = len(table)
	head, err := json.Marshal(m)
	if err != nil {
		return err
	}
	return conn.Send(append([][]byte{append(append(head, '\n'), table...)}, m.blobs...)...)
}

func receive(conn Conn) (m message, err error) {
	frame, err := conn.Receive()
	if err != nil {
		return m, err
	}
	head, rest, _ := bytes.Cut(frame, []byte{'\n'})
	if err := json.Unmarshal(head, &m); err != nil {
		return m, fmt.Errorf("%w: %w", errMalformed, err)
	}
	if m.Table != 0 {
		ok := m.Table > 0 && m.Table <= len(rest)
		if ok {
			m.Entries, m.Sizes, ok = decodeTable(rest[:m.Table])
		}
		if !ok {
			return m, errMalformed
		}
		rest = rest[m.Table:]
	}
	for _, size := range m.Sizes {
		if size < 0 || size > len(rest) {
			return m, errMalformed
		}
		m.blobs, rest = append(m.blobs, rest[:size:size]), rest[size:]
	}
	return m, nil
}

func (m message) data() []byte {
	if len(m.blobs) == 0 {
		return nil
	}
	return m.blobs[0]
}

func withData(m message, data []byte) message {
	m.blobs = [][]byte{data}
	return m
}

func withFiles(m message, files []sandbox.File) message {
	m.Saved = sandbox.AllSaved(files)
	for _, file := range files {
		m.Entries, m.blobs = append(m.Entries, file.Entry), append(m.blobs, file.Data)
	}
	return m
}

func (m message) files() ([]sandbox.File, error) {
	if len(m.Entries) != len(m.blobs) {
		return nil, errMalformed
	}
	files := make([]sandbox.File, len(m.Entries))
	for i, entry := range m.Entries {
		files[i].Entry, files[i].Saved = entry, m.Saved
		if entry.Kind == sandbox.Regular {
			files[i].Data = m.blobs[i]
		}
	}
	return files, nil
}

// Error is an error from the other side, which errors.Is still recognises.
type Error struct {
	Code    string `json:"code,omitempty"`
	Message string `json:"message"`
}

var codes = []struct {
	name string
	err  error
}{
	{"outside", sandbox.ErrOutside}, {"too-large", sandbox.ErrTooLarge}, {"unreachable", sandbox.ErrUnreachable},
	{"lost", sandbox.ErrLost}, {"unsupported", sandbox.ErrUnsupported}, {"not-exist", fs.ErrNotExist},
	{"exist", fs.ErrExist}, {"permission", fs.ErrPermission}, {"eof", io.EOF}, {"approval", sandbox.ErrNeedsApproval},
}

// NewError makes an error fit to be sent.
func NewError(err error) *Error {
	for _, code := range codes {
		if errors.Is(err, code.err) {
			return &Error{code.name, err.Error()}
		}
	}
	return &Error{Message: err.Error()}
}

func (e *Error) Error() string { return e.Message }

// Unwrap returns the shared error that the code stands for, if any.
func (e *Error) Unwrap() error {
	for _, code := range codes {
		if code.name == e.Code {
			return code.err
		}
	}
	return nil
}
