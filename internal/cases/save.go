package cases

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/weirflow/weir/internal/document"
	"github.com/weirflow/weir/internal/engine"
	"github.com/weirflow/weir/internal/graph/plan"
	"github.com/weirflow/weir/internal/lang/tags"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

// usesChance marks a node that may do otherwise with the same inputs.
const usesChance node.Capability = "uses_chance"

// Stored is a run to be saved as a case. Its records are masked.
type Stored struct {
	Name    string
	Plan    *plan.Plan
	Records []engine.Record
	Summary engine.Summary
	Files   node.Files
	// Mask, which may be nil, is for the content of its files.
	Mask *engine.Mask
}

// Saved is a file with one case.
type Saved struct {
	Text string
	// Notes say where the case is not the run. The file starts with them too.
	Notes []string
}

// saving is a stored run, sorted by node.
type saving struct {
	Stored
	convert converter
	// attempts has each node's retries and finished jobs, and stood the nodes that get stand-ins.
	attempts map[string][]engine.Record
	finished []engine.Record
	stood    map[string]bool
	// hanging are the nodes whose last job was cut off, or has not ended.
	hanging  map[string]bool
	withPath bool
}

// Save writes a run as a case, and tries it. While it fails, the first node that
// does otherwise than it did gets a stand-in, since a contract does not tell
// whether a node has read the clock.
func Save(ctx context.Context, run Stored) (saved Saved, err error) {
	s := newSaving(ctx, run)
	suite := Suite{Plan: run.Plan}
	var failures []string
	var text []byte
	for {
		file := &value.Object{}
		file.Set("cases", []any{s.document()}) // ObjectOf would lose what is marked as inline.
		if text, err = document.YAML(file); err != nil || s.convert.err != nil {
			return saved, cmp.Or(err, s.convert.err)
		}
		read, problems := suite.Read("", text)
		if problems != nil {
			return saved, fmt.Errorf("its case could not be read: %s", strings.TrimSuffix(problems[0].Message, "."))
		}
		var t *trial
		if t, failures = suite.try(ctx, read[0]); len(failures) == 0 || ctx.Err() != nil || !s.adjust(t) {
			break
		}
	}
	if s.cutOff() {
		saved.Notes = append(saved.Notes, "The run did not reach its end, so the case goes as far as it did, and expects to wait there.")
	}
	if len(failures) > 0 {
		saved.Notes = append(saved.Notes, "The case does not pass as it stands. "+run.Mask.Text(failures[0]))
	}
	for _, note := range saved.Notes {
		saved.Text += "# " + strings.Join(strings.Fields(note), " ") + "\n"
	}
	saved.Text += string(text)
	return saved, nil
}

func newSaving(ctx context.Context, run Stored) *saving {
	s := &saving{
		Stored: run, convert: converter{ctx: ctx, files: run.Files, mask: run.Mask}, withPath: true,
		attempts: map[string][]engine.Record{}, stood: map[string]bool{}, hanging: map[string]bool{},
	}
	asking, tools := map[int]bool{}, map[int]bool{}
	for _, r := range run.Records {
		for _, call := range r.Calls {
			tools[call.Job] = call.Refusal == ""
		}
		switch n := run.Plan.Node(r.Node); {
		case n == nil || tools[r.Job]:
		case r.Question != nil:
			asking[r.Job] = r.Question.ForPerson()
		case r.Kind == engine.Answered:
			asking[r.Job] = false
		case r.Kind == engine.Finished && r.Status == engine.StatusCancelled:
			s.hanging[r.Node], s.stood[r.Node] = true, true
		case r.Kind == engine.Finished || r.Kind == engine.Retrying:
			s.attempts[r.Node] = append(s.attempts[r.Node], r)
			s.stood[r.Node] = s.stood[r.Node] || r.Reused
			if r.Kind == engine.Finished {
				s.finished = append(s.finished, r)
			}
		}
	}
	for _, open := range run.Summary.Unfinished {
		if open.Call == nil && !asking[open.Job] {
			s.hanging[open.Node], s.stood[open.Node] = true, true
		}
	}
	for _, n := range run.Plan.Nodes {
		s.stood[n.ID] = s.stood[n.ID] || impure(n)
	}
	return s
}

// impure reports whether a node's outputs depend on more than the case holds.
func impure(n *plan.Node) bool {
	for _, template := range n.Templates {
		if slices.ContainsFunc(template.Refs(), func(ref *tags.Ref) bool { return ref.Root == tags.Secrets || ref.Root == tags.Vars }) {
			return true
		}
	}
	return n.Waits || n.HasEffects || n.UsesState || n.Has(node.RunsWorkflows) || n.Has(node.TakesTools) || n.Has(usesChance)
}

// adjust reports whether it has found something to change.
func (s *saving) adjust(t *trial) bool {
	seen := map[string]int{}
	for _, was := range s.finished {
		nth := seen[was.Node]
		if seen[was.Node]++; s.stood[was.Node] {
			continue
		}
		if again := t.jobs[was.Node]; nth >= len(again) || !sameOutcome(was, again[nth]) {
			s.stood[was.Node] = true
			return true
		}
	}
	had := s.withPath
	s.withPath = false // Timing decided it, as when a failure cut off other branches.
	return had
}

func sameOutcome(a, b engine.Record) bool {
	if a.Failure != nil || b.Failure != nil {
		return a.Failure != nil && b.Failure != nil && value.Equal(a.Failure.Envelope(), b.Failure.Envelope())
	}
	withoutID := func(o *value.Object) *value.Object {
		if file, isFile := node.FileOf(o); isFile {
			return value.ObjectOf("name", file.Name, "size", file.Size)
		}
		return nil
	}
	return value.Equal(replaced(a.Outputs, withoutID), replaced(b.Outputs, withoutID))
}

// cutOff reports whether something that no case repeats has ended the run, or nothing has yet.
func (s *saving) cutOff() bool {
	switch f := s.Summary.Failure; {
	case !s.Summary.Status.Final(), s.Summary.Status == engine.StatusCancelled && (f == nil || f.Code != engine.CodeExpired):
		return true
	default:
		return f != nil && f.NodeID == ""
	}
}
