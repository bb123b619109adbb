package node

import (
	"context"

	"github.com/weirflow/weir/value"
)

// Supervisor is for a job that oversees long work, such as another program's.
// Its methods may be called from any goroutine, until the node's function returns.
type Supervisor interface {
	// Show adds to the job's transcript, which is stored and can be followed live.
	Show(TranscriptEntry)
	// Note stores a value with the run, in place of the key's last one, and has
	// reached the disk when it returns. Noted reads it, in any job of the run, and
	// gives nil for a key that has none. No workflow's data can reach them.
	Note(key string, v any) error
	Noted(key string) any
	// AskAndStay is [Ask] for a job that is costly to leave. It waits for the answer
	// until ctx ends, or for as long as its host allows, and only then gives [ErrPaused].
	AskAndStay(ctx context.Context, q Question) (Answer, error)
	// Use counts what a model outside Weir has used toward the run's usage and budget.
	Use(model string, usage Usage)
	// Stay keeps the run on this machine from now on, since it has files here.
	Stay() error
	// Expand fills in a text's secrets and vars. The text must be an operator's, and never a run's data.
	Expand(text string) (string, error)
	// NodesWith lists the ids of the workflow's nodes that have a capability.
	NodesWith(Capability) []string
}

// HasTranscript marks a node that calls [Supervisor.Show], so that its run's page follows it.
const HasTranscript Capability = "has_transcript"

// TranscriptEntry is a part of what a job shows. One without Data continues the text of the last of its kind.
type TranscriptEntry struct {
	// Kind is such as "stdout", "message" or "tool". "truncated" ends a transcript that has reached its limit.
	Kind string        `json:"kind"`
	Text string        `json:"text,omitzero"`
	Data *value.Object `json:"data,omitzero"`
}

// Diff is a commit that a question is about.
type Diff struct {
	Repository string `json:"repository"`
	Base       string `json:"base"`
	Commit     string `json:"commit"`
	// Patch is a unified diff from Base, of which Truncated says that the end is missing. Lists of questions leave it out.
	Patch     string `json:"patch,omitzero"`
	Truncated bool   `json:"truncated,omitzero"`
	// Files has them all, even so.
	Files    []DiffFile `json:"files"`
	Evidence []Evidence `json:"evidence"`
}

// DiffFile counts the lines that have changed in one file.
type DiffFile struct {
	Path    string `json:"path"`
	Added   int    `json:"added"`
	Removed int    `json:"removed"`
	Binary  bool   `json:"binary,omitzero"`
}

// Evidence is what one gate has said of a commit.
type Evidence struct {
	// Gate is a node's id.
	Gate string `json:"gate"`
	// Status is "passed", "failed", "missing", or "stale" for a verdict on another commit.
	Status   string `json:"status" enum:"passed,failed,missing,stale"`
	Commit   string `json:"commit,omitzero"`
	Comments string `json:"comments,omitzero"`
	// By is the command, the model or the user's id.
	By string `json:"by,omitzero"`
}
