// Package journal records each step of a chat before it takes effect. All else
// that is known of a chat is a fold over those events.
package journal

import (
	"tabwright/resources"
	"tabwright/runtime/api"
	"tabwright/runtime/model"
)

// Kind says what an event records.
type Kind string

// The kinds of event. docs/storage.md#the-journal lists the fields of each.
const (
	UserMessage  Kind = "user"
	RunStarted   Kind = "run_started"
	Replied      Kind = "reply"
	ToolStarted  Kind = "tool_started"
	ToolEnded    Kind = "tool_ended"
	Asked        Kind = "question"
	Answered     Kind = "answer"
	UserFiles    Kind = "user_files"
	RunEnded     Kind = "run_ended"
	Compacted    Kind = "compacted"
	Reminded     Kind = "reminder"
	ChildChanged Kind = "child"
	TaskChanged  Kind = "task"
	// Unreadable stands in for a damaged record. It is never stored.
	Unreadable Kind = "unreadable"
)

// Event is one step. It never changes once it is appended.
type Event struct {
	Seq  int   `json:"-"` // counted from 1
	Kind Kind  `json:"kind"`
	At   int64 `json:"at"` // Unix milliseconds

	Text    string      `json:"text,omitempty"`
	Choices []string    `json:"choices,omitempty"`
	Review  *api.Review `json:"review,omitempty"`
	// Resources describes what a message has attached, or a compaction has made of one.
	// The bytes are in the chat's shelf.
	Resources []resources.Info `json:"resources,omitempty"`

	Reply *model.Reply `json:"reply,omitempty"`
	// Saw is the newest event that the reply's request took in. A message typed
	// while the reply streamed is earlier in the journal, yet was not seen.
	Saw int `json:"saw,omitempty"`
	// Preamble is the size in bytes of the system prompt and tools that the reply's request had.
	Preamble int `json:"preamble,omitempty"`

	Call   string  `json:"call,omitempty"`
	Result *Result `json:"result,omitempty"`
	// Revision and Root name the snapshot that was committed with the event.
	Revision int    `json:"revision,omitempty"`
	Root     string `json:"root,omitempty"`
	// Replaced is the root of the files that the user's change replaced. Restore says that it went back in time.
	Replaced *string `json:"replaced,omitempty"`
	Restore  bool    `json:"restore,omitempty"`

	// Note is a message to the model from the product, which the user is not shown.
	Note string `json:"note,omitempty"`
	// Paths lists files that the model must read again before it writes them.
	Paths []string `json:"paths,omitempty"`

	State   api.RunState `json:"state,omitempty"`
	Failure *api.Failure `json:"failure,omitempty"`
	// Tests lists the test files that the job has changed so far.
	Tests []string `json:"tests,omitempty"`

	// Proof is the check by which a run is completed.
	Proof *api.Check `json:"proof,omitempty"`

	Compaction *Compaction `json:"compaction,omitempty"`
	Child      *api.Child  `json:"child,omitempty"`
	Task       *api.Task   `json:"task,omitempty"`
	// Spent is what the step cost: as reported, or else as estimated.
	Spent   model.Usage `json:"spent,omitzero"`
	Context api.Context `json:"context,omitzero"`
}

// whole reports whether the event has what the folds take for granted of its kind.
func (e *Event) whole() bool {
	switch e.Kind {
	case Replied:
		return e.Reply != nil
	case ToolEnded:
		return e.Result != nil
	case Compacted:
		return e.Compaction != nil
	case ChildChanged:
		return e.Child != nil
	case TaskChanged:
		return e.Task != nil
	}
	return true
}

// Result is the outcome of a tool call.
type Result struct {
	Text   string `json:"text"` // what the model is told
	Failed bool   `json:"failed,omitempty"`
	Exit   *int   `json:"exit,omitempty"`
	Diff   string `json:"diff,omitempty"`
	// File is the version of a file that the model now knows.
	File *FileVersion `json:"file,omitempty"`
	// Allowed lists the secret files that the user let the call read.
	Allowed []string        `json:"allowed,omitempty"`
	Plan    *[]api.PlanItem `json:"plan,omitempty"`
	// Shown lists the images that the model has asked to see. A result cannot hold one, so a message follows it.
	Shown []resources.Info `json:"shown,omitempty"`
	// Images lists the pictures that the call wrote, which only the user is shown.
	Images []resources.Info `json:"images,omitempty"`
	// Checks is the evidence that the call, or its subagents, gathered.
	Checks []api.Check `json:"checks,omitempty"`
}

// FileVersion is a file's content at one moment.
type FileVersion struct {
	Path    string `json:"path"`
	Hash    string `json:"hash"`
	Written bool   `json:"written,omitempty"` // the call wrote it
}

// Failure returns the result of a call that failed for that reason.
func Failure(reason string) Result { return Result{Text: "error: " + reason, Failed: true} }
