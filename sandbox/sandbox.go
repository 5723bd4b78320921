// Package sandbox defines the machine on which a project's files live and its
// commands run. A sandbox is untrusted, holds no secret, and can be lost at
// any moment and rebuilt from a snapshot.
package sandbox

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"slices"
)

// MaxFileSize is the largest file that Read returns and Apply accepts.
const MaxFileSize = 128 << 20

// Errors that every provider reports in the same way. Test with errors.Is.
var (
	ErrOutside     = errors.New("the path is outside the workspace")
	ErrTooLarge    = errors.New("the file is larger than 128 MiB")
	ErrLost        = errors.New("the sandbox has stopped")
	ErrUnreachable = errors.New("the sandbox's service cannot be reached")
	ErrUnsupported = errors.New("this sandbox does not support that")
)

// A Provider starts sandboxes of one kind.
type Provider interface {
	// Open starts a sandbox with an empty workspace.
	Open(ctx context.Context, spec Spec) (Sandbox, error)
}

// Spec describes the sandbox to start.
type Spec struct {
	Workspace string
	// Waiting, if set, is told in words for the user why the start is held up.
	Waiting func(reason string)
	// Registry, if set, serves a sandbox that is a RegistryUser.
	Registry Registry
	// Outside, if set, serves a sandbox that is an OutsideUser.
	Outside Outside
}

// Sandbox is one running machine. It is safe for concurrent use.
//
// Paths are slash-separated and relative to the workspace, as fs.ValidPath
// wants them; "." is the workspace itself. Any other path, and one that leaves
// the workspace through a symbolic link, fails with ErrOutside. File calls take
// many paths at once because each call is a round trip.
type Sandbox interface {
	// Stat returns one entry for each path. It follows symbolic links, and the
	// entry holds the resolved path. What does not exist has kind Missing.
	Stat(ctx context.Context, paths ...string) ([]Entry, error)
	// List returns the children of each directory, sorted by name within it.
	// Symbolic links among them are not followed.
	List(ctx context.Context, dirs ...string) ([]Entry, error)
	// Read returns one file for each path, without following a final symbolic
	// link. Only regular files have data.
	Read(ctx context.Context, paths ...string) ([]File, error)
	// Apply makes each path, in order, what its file says. It creates parents
	// and replaces whatever is there, except that a directory stays as it is
	// when a directory is asked for. Kind Missing removes a whole subtree.
	Apply(ctx context.Context, files ...File) error
	// Changed returns what has changed since its last call, through Apply or a
	// process. Applying the entries in order to the earlier tree gives the
	// present one. It waits on no watcher, and leaves out build caches.
	Changed(ctx context.Context) ([]Entry, error)

	// Start runs a command line in the sandbox's shell. The context governs
	// the start only.
	Start(ctx context.Context, cmd Command) (Process, error)
	// Dial connects to a port inside the sandbox. A provider whose ports have
	// URLs of their own may fail with ErrUnsupported.
	Dial(ctx context.Context, port int) (io.ReadWriteCloser, error)

	// Events must be drained. It is closed when the sandbox is closed or lost,
	// after which every call fails with ErrLost.
	Events() <-chan Event
	// Close ends every process and discards the files.
	Close() error
}

// Kind says what is at a path.
type Kind string

// The kinds of entry.
const (
	Missing Kind = ""
	Regular Kind = "file"
	Dir     Kind = "dir"
	Symlink Kind = "symlink"
)

// Entry describes one path.
type Entry struct {
	Path string `json:"path"`
	Kind Kind   `json:"kind,omitempty"`
	Size int64  `json:"size,omitempty"`
	// Mode holds the permission bits. In Apply, zero keeps those of the file
	// that is replaced, or else gives the default.
	Mode   fs.FileMode `json:"mode,omitempty"`
	Target string      `json:"target,omitempty"` // of a symbolic link
}

// File is an entry with its content.
type File struct {
	Entry
	Data []byte `json:"-"`
	// Saved, on every file of an Apply, says that the caller counts them as part of the earlier tree.
	// Changed may then leave them out, which spares reading them back.
	Saved bool `json:"-"`
}

// AllSaved reports whether there are files, and each is Saved.
func AllSaved(files []File) bool {
	return len(files) > 0 && !slices.ContainsFunc(files, func(f File) bool { return !f.Saved })
}

// Command is a shell command line and its setting.
type Command struct {
	Line string            `json:"line"`
	Dir  string            `json:"dir,omitempty"` // the workspace if empty
	Env  map[string]string `json:"env,omitempty"` // added to the sandbox's own
	// Interactive keeps standard input open for Process.Write. Without it the
	// command reads end of file at once.
	Interactive bool `json:"interactive,omitempty"`
	// Strict runs the line with errexit and pipefail. A provider whose shell
	// lacks them refuses, with ErrUnsupported, a line that would need them.
	Strict bool `json:"strict,omitempty"`
	// Terminal, if set, gives the command a terminal of that size, as far as the provider has one. Input
	// is then open and the two streams are merged. An empty Line means the user's interactive shell.
	Terminal *Terminal `json:"terminal,omitempty"`
	// Approved says that the user has typed or approved this very line, or that it is the app's own and runs none
	// of the workspace's code. On the user's computer any other command is routed by its risk: it may be Isolated,
	// or fail with ErrNeedsApproval.
	Approved bool `json:"approved,omitempty"`
}

// Terminal is the size of a terminal.
type Terminal struct {
	Cols int `json:"cols"`
	Rows int `json:"rows"`
}

// Bash returns the arguments with which bash runs the command.
func (c Command) Bash() []string {
	if c.Strict {
		return []string{"bash", "-e", "-o", "pipefail", "-c", c.Line}
	}
	return []string{"bash", "-c", c.Line}
}

// Process is a started command, with everything that it starts in turn.
type Process interface {
	// Output must be drained; a full channel holds the command back. It is
	// closed once the command has exited and its output has been delivered.
	Output() <-chan Chunk
	// Wait returns the exit code, which is 128+n after signal n.
	Wait(ctx context.Context) (int, error)
	// Write sends data to standard input.
	Write(ctx context.Context, data []byte) error
	// Resize sets the size of the terminal, as far as the process has one.
	Resize(ctx context.Context, cols, rows int) error
	// Kill ends the command and its descendants, even in a busy loop.
	Kill(ctx context.Context) error
}

// Chunk is a piece of output. A provider that merges the two streams reports
// all of it as standard output.
type Chunk struct {
	Data   []byte
	Stderr bool
}

// EventKind says what happened.
type EventKind string

// The kinds of event.
const (
	// FilesChanged hints that Changed has something to return. Hints coalesce.
	FilesChanged EventKind = "files"
	PortOpened   EventKind = "port-opened"
	PortClosed   EventKind = "port-closed"
)

// Event is something that a sandbox reports without being asked.
type Event struct {
	Kind EventKind `json:"kind"`
	Port int       `json:"port,omitempty"`
	URL  string    `json:"url,omitempty"` // set where the port is reached by URL, not by Dial
}
