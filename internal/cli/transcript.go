package cli

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/weirflow/weir/internal/engine"
	"github.com/weirflow/weir/node"
)

// transcript shows what programs and agents say, a line at a time. It holds, by speaker, the lines that have not ended.
type transcript map[speaker]string

type speaker struct{ node, kind string }

func (t *transcript) show(w io.Writer, record *engine.Record) {
	if *t == nil {
		*t = transcript{}
	}
	for _, entry := range record.Progress {
		switch who := (speaker{record.Node, entry.Kind}); {
		case entry.Kind == "tool" && entry.Data.Text("status") != "pending" && entry.Data.Text("status") != "in_progress":
			t.finish(w, record.Node)
			say(w, "%s| %s (%s)", record.Node, entry.Text, entry.Data.Text("status"))
		case entry.Data == nil && entry.Kind != "thought":
			lines := strings.Split((*t)[who]+entry.Text, "\n")
			for _, line := range lines[:len(lines)-1] {
				say(w, "%s| %s", record.Node, strings.TrimSuffix(line, "\r"))
			}
			(*t)[who] = lines[len(lines)-1]
		}
	}
	if record.Kind == engine.Finished || record.Kind == engine.Asked {
		t.finish(w, record.Node)
	}
}

func (t transcript) finish(w io.Writer, nodeID string) {
	for _, who := range slices.SortedFunc(maps.Keys(t), func(a, b speaker) int { return strings.Compare(a.kind, b.kind) }) {
		if who.node == nodeID {
			if t[who] != "" {
				say(w, "%s| %s", nodeID, t[who])
			}
			delete(t, who)
		}
	}
}

// diffLines describe the commit, if any, that a question is about.
func diffLines(diff *node.Diff) (lines []string) {
	if diff == nil {
		return nil
	}
	lines = append(lines, fmt.Sprintf("  The commit %s of %s:", diff.Commit, diff.Repository))
	for _, file := range diff.Files {
		lines = append(lines, fmt.Sprintf("    %s +%d -%d", file.Path, file.Added, file.Removed))
	}
	for _, gate := range diff.Evidence {
		lines = append(lines, fmt.Sprintf("  %s: %s", gate.Gate, gate.Status))
	}
	if diff.Patch != "" {
		lines = append(lines, diff.Patch)
	}
	if diff.Truncated {
		lines = append(lines, "  The diff is too long, and its end is missing.")
	}
	return append(lines, `  Answer as in {"decision": "rework", "comments": "…"}, or with approve or reject as the decision.`)
}
