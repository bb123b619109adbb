package coding

import (
	"context"

	"github.com/weirflow/weir/node"
)

// The statuses of a verdict.
const passed, failed, missing, stale = "passed", "failed", "missing", "stale"

// ruling is a run's note of a gate's last verdict. Its JSON form is a stored format.
type ruling struct {
	node.Evidence
	Job string `json:"job"`
}

func rulingNote(gate string) string { return "verdict " + gate }

// judged is what each gate gives.
type judged struct {
	Passed   bool   `json:"passed" node:"hidden" doc:"Whether the commit has passed."`
	Commit   string `json:"commit" node:"hidden" doc:"The commit that was judged."`
	Comments string `json:"comments" node:"hidden" doc:"What was said of it. The agent hears of it by itself."`
}

// beginJudging binds a job to the workspace's commit, the same one however often it is entered (DUR-23).
// The gate's verdict is missing until the job gives one, even if an earlier job has.
func (w *workspace) beginJudging(ctx context.Context) (r ruling, err error) {
	job := node.JobFrom(ctx)
	if err := noted(ctx, rulingNote(job.NodeID), &r); err != nil || r.Job == job.ID {
		return r, err
	}
	r = ruling{node.Evidence{Gate: job.NodeID, Status: missing}, job.ID}
	if r.Commit, err = w.head(ctx, ""); err != nil {
		return r, err
	}
	return r, note(ctx, rulingNote(job.NodeID), r)
}

func (r ruling) give(ctx context.Context, pass bool, by, comments string) (judged, error) {
	if r.Status, r.By, r.Comments = failed, by, comments; pass {
		r.Status = passed
	}
	return judged{pass, r.Commit, comments}, note(ctx, rulingNote(r.Gate), r)
}

// evidence says where each of some gates stands on a commit.
func evidence(ctx context.Context, commit string, gates []string) ([]node.Evidence, error) {
	verdicts := make([]node.Evidence, len(gates))
	for i, gate := range gates {
		r := ruling{Evidence: node.Evidence{Gate: gate, Status: missing}}
		if err := noted(ctx, rulingNote(gate), &r); err != nil {
			return nil, err
		} else if r.Status != missing && r.Commit != commit {
			r.Status = stale
		}
		verdicts[i] = r.Evidence
	}
	return verdicts, nil
}

func allGates(ctx context.Context) []string {
	return node.JobFrom(ctx).Supervisor.NodesWith(JudgesCommits)
}

func judging(label, icon, summary string, more ...node.Contract) []node.Contract {
	return supervised(label, icon, summary, "skip", append(more, JudgesCommits, node.IsGateway)...)
}

// notJudged lets a test go on, and leaves no verdict that a real promotion could count.
func notJudged(ctx context.Context) judged {
	node.TestNote(ctx, "No commit was judged.")
	return judged{Passed: true}
}
