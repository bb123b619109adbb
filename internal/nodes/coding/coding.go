// Package coding holds the nodes that run programs, and those that take a change from a task to a merge.
package coding

import (
	"context"
	"fmt"
	"time"

	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

// JudgesCommits is the capability of a gate. Its verdict is a note of the run.
const JudgesCommits node.Capability = "judges_commits"

// Nodes returns the family's processors.
func Nodes() []*node.Processor {
	return []*node.Processor{command(), workspaceNode(), codingAgent(), checkGate(), verdictGate(), reviewGate(), promote()}
}

// supervised is what each of them declares.
func supervised(label, icon, summary, confirmation string, more ...node.Contract) []node.Contract {
	return append(more, node.Waits, node.ResolvesFlowTags, node.NeedsPermission{Permission: node.RunCommands},
		node.Description{Label: label, Summary: summary, Category: "coding", Icon: icon, Confirmation: confirmation})
}

func failure(code, format string, args ...any) *node.Error {
	return &node.Error{Code: code, Message: fmt.Sprintf(format, args...)}
}

// noted leaves the target as it is if the run has no such note.
func noted(ctx context.Context, key string, target any) error {
	if v := node.JobFrom(ctx).Supervisor.Noted(key); v != nil {
		return value.Decode(v, target)
	}
	return nil
}

func note(ctx context.Context, key string, v any) error {
	return node.JobFrom(ctx).Supervisor.Note(key, v)
}

func seconds(n float64) time.Duration { return time.Duration(n * float64(time.Second)) }

func short(commit string) string { return commit[:min(len(commit), 10)] }
