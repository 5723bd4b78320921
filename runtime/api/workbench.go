package api

import "tabwright/sandbox"

// The file tree, and finding files and text.
const (
	ListTree Route[TreeWindow, TreeRows] = "/files/tree"
	// ChangeFile refuses, with status 409, to put a file or folder where something is.
	ChangeFile Route[FileChange, None] = "/files/change"
	// FindFiles returns the paths that match best, leaving out what .gitignore does.
	FindFiles    Route[FileQuery, []string] = "/files/find"
	SearchFiles  Route[FileQuery, Found]    = "/files/search"
	ExportFolder Download[FileRef]          = "/files/export-folder"
)

// TreeWindow asks for a stretch of the file tree's rows, so that the page never holds a large folder.
type TreeWindow struct {
	Workspace string   `json:"workspace"`
	Unfolded  []string `json:"unfolded,omitempty"`
	From      int      `json:"from"`
	Count     int      `json:"count"`
	// Cursor is a path to locate. With Reveal, the stretch moves to hold it.
	Cursor string `json:"cursor,omitempty"`
	Reveal bool   `json:"reveal,omitempty"`
}

// TreeRows is a stretch of the tree, which has folders before files.
type TreeRows struct {
	Total  int       `json:"total"`
	From   int       `json:"from"`
	Rows   []TreeRow `json:"rows,omitempty"`
	Cursor int       `json:"cursor"` // -1 if the path is not in the tree
}

// TreeRow is a file or folder, and its place among its siblings, from 1.
type TreeRow struct {
	Path     string `json:"path"`
	Folder   bool   `json:"folder,omitempty"`
	Place    int    `json:"place"`
	Siblings int    `json:"siblings"`
}

// FileAction is something that the user does in the file tree.
type FileAction string

// The actions.
const (
	CreateFile   FileAction = "create-file"
	CreateFolder FileAction = "create-folder"
	MoveFile     FileAction = "move"
	DeleteFile   FileAction = "delete"
)

// FileChange acts on a file or folder. Missing parents are made.
type FileChange struct {
	Chat   string     `json:"chat"`
	Action FileAction `json:"action"`
	Path   string     `json:"path"`
	To     string     `json:"to,omitempty"`
}

// FileQuery is what to look for in the files' paths or lines.
type FileQuery struct {
	Workspace string `json:"workspace"`
	Text      string `json:"text"`
	MatchCase bool   `json:"matchCase,omitempty"`
	Regexp    bool   `json:"regexp,omitempty"`
}

// Found is the lines that a search found, by path.
type Found struct {
	Lines []FoundLine `json:"lines,omitempty"`
	More  bool        `json:"more,omitempty"` // there are more than these
	// NotUTF8 counts the files whose encoding may have hidden a match.
	NotUTF8 int `json:"notUTF8,omitempty"`
}

// FoundLine is a line's first match, with some of the text around it.
type FoundLine struct {
	Path   string   `json:"path"`
	From   Position `json:"from"`
	To     Position `json:"to"`
	Before string   `json:"before"`
	Match  string   `json:"match"`
	After  string   `json:"after"`
}

// A chat's terminals and background processes.
const (
	WatchServices Stream[Ref, Services]      = "/services/watch"
	WatchLog      Stream[ProcessRef, string] = "/services/log/watch"
	StopProcess   Route[ProcessRef, None]    = "/services/stop"

	// OpenTerminal adds a terminal, which has no shell yet, and returns its ID.
	OpenTerminal Route[Ref, Ref] = "/terminals/open"
	// StartShell starts a terminal's shell, unless it has one.
	StartShell     Route[TerminalSize, None] = "/terminals/start"
	ResizeTerminal Route[TerminalSize, None] = "/terminals/resize"
	TypeKeys       Upload[TerminalRef, None] = "/terminals/type"
	// StopShell ends a terminal's shell and all that it has started. CloseTerminal also erases the scrollback.
	StopShell     Route[TerminalRef, None]    = "/terminals/stop"
	CloseTerminal Route[TerminalRef, None]    = "/terminals/close"
	WatchTerminal Stream[TerminalRef, Screen] = "/terminals/watch"
)

// Services is what runs for a chat, or has.
type Services struct {
	Terminals []Terminal `json:"terminals,omitempty"`
	Processes []Process  `json:"processes,omitempty"`
}

// Terminal is one of the user's terminals.
type Terminal struct {
	ID     string        `json:"id"`
	Number int           `json:"number"`
	State  TerminalState `json:"state"`
	// Problem says why the shell did not start, or was lost.
	Problem string `json:"problem,omitempty"`
}

// TerminalState says what has become of a terminal's shell.
type TerminalState string

// The states. A terminal is idle when it is new, and after a reload.
const (
	TerminalIdle     TerminalState = "idle"
	TerminalStarting TerminalState = "starting"
	TerminalRunning  TerminalState = "running"
	TerminalEnded    TerminalState = "ended"
)

// TerminalRef names a terminal.
type TerminalRef struct {
	Chat string `json:"chat"`
	ID   string `json:"id"`
}

// TerminalSize is a terminal with its size on screen.
type TerminalSize struct {
	TerminalRef
	sandbox.Terminal
}

// Screen is what a terminal has been sent.
type Screen struct {
	Data []byte `json:"data"`
	// Replay marks the whole scrollback, which replaces what is shown. Its questions are not to be answered again.
	Replay bool `json:"replay,omitempty"`
}

// Process is a background command of the agent's or the app's.
type Process struct {
	ID      int    `json:"id"`
	Command string `json:"command"`
	Running bool   `json:"running,omitempty"`
	Exit    *int   `json:"exit,omitempty"` // nil if it was stopped, or lost with its sandbox
}

// ProcessRef names a process.
type ProcessRef struct {
	Chat string `json:"chat"`
	ID   int    `json:"id"`
}
