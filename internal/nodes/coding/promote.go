package coding

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/weirflow/weir/internal/clients/git"
	"github.com/weirflow/weir/internal/clients/workshop"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

// mostPushes bounds the tries at a branch that other machines keep moving (DUR-11).
const mostPushes = 25

type promoteIn struct {
	Mode    string   `json:"mode" node:"setting" default:"merge" enum:"merge,fast_forward,push" doc:"merge makes a merge commit if the branch has moved, and fast_forward then fails. push makes a new branch."`
	Branch  string   `json:"branch" node:"hidden" default:"" doc:"Where it goes. The default is the branch that the workspace came from, or for push the run's own."`
	Message string   `json:"message" node:"hidden" default:"" format:"multiline" group:"advanced" doc:"That of a merge commit."`
	Gates   []string `json:"gates" node:"setting,verbatim" group:"advanced" doc:"The ids of the gates that must have passed. The default is all in the workflow."`
}

type promoteOut struct {
	Commit  string `json:"commit" doc:"The commit that was judged."`
	Head    string `json:"head" node:"hidden" doc:"The commit that the branch was left at."`
	Branch  string `json:"branch" doc:"Where it went."`
	Changed bool   `json:"changed" node:"hidden" doc:"False if the workspace had no change."`
}

func promote() *node.Processor {
	return node.New("weir:promote", runPromotion, supervised("Promote", "mdi:source-merge", "Merges or pushes the workspace's commit, if all gates have passed it.", "ask",
		node.HasSideEffects, node.Idempotent, checksBranch("branch"), node.StandIn(func(ctx context.Context, in promoteIn) (promoteOut, error) {
			node.TestNote(ctx, "Nothing was merged or pushed.")
			return promoteOut{Branch: in.Branch}, nil
		}))...)
}

func runPromotion(ctx context.Context, in promoteIn) (out promoteOut, err error) {
	w, err := openWorkspace(ctx)
	if err != nil {
		return out, err
	}
	defer w.close()
	if out.Branch = cmp.Or(in.Branch, w.From); in.Mode == "push" {
		out.Branch = cmp.Or(in.Branch, w.Branch)
	}
	if err := checkBranch(out.Branch); err != nil {
		return out, err
	} else if err := w.checkRegistered(ctx); err != nil {
		return out, err
	} else if out.Commit, err = w.head(ctx, ""); err != nil {
		return out, err
	} else if err := requirePasses(ctx, out.Commit, in.Gates); err != nil {
		return out, err
	}
	if out.Changed = out.Commit != w.Base; !out.Changed {
		node.Warn(ctx, "The workspace has no change to promote.")
	}
	err = w.WithMirror(ctx, func() (err error) {
		for range mostPushes {
			if out.Head, err = w.land(ctx, in, out.Commit, out.Branch); !errors.Is(err, git.ErrMoved) || in.Mode == "push" {
				break
			}
		}
		if errors.Is(err, git.ErrMoved) {
			return failure("branch_moved", "The branch %q has commits that the workspace lacks, and Weir never forces a push.", out.Branch)
		}
		return err
	})
	return out, err
}

// checkRegistered lets an admin stop the runs that have begun from writing to a repository.
func (w *workspace) checkRegistered(ctx context.Context) error {
	shop, err := workshop.From(ctx)
	if err != nil {
		return err
	}
	now, err := shop.Repository(ctx, w.Name)
	if w.Secret = now.Secret; err == nil && now.Source != w.Source {
		return failure("repository_changed", "The repository %q has another source than when the workspace was made.", w.Name)
	}
	return err
}

func requirePasses(ctx context.Context, commit string, gates []string) error {
	if len(gates) == 0 {
		gates = allGates(ctx)
	}
	verdicts, err := evidence(ctx, commit, gates)
	if err != nil {
		return err
	} else if len(gates) == 0 {
		return failure("gates_not_passed", "The workflow has no gate, and only a commit that has passed one is promoted.")
	}
	var lacking []string
	statuses := &value.Object{}
	for _, v := range verdicts {
		if statuses.Set(v.Gate, v.Status); v.Status != passed {
			lacking = append(lacking, fmt.Sprintf("%q (%s)", v.Gate, v.Status))
		}
	}
	if lacking == nil {
		return nil
	}
	refusal := failure("gates_not_passed", "The commit %s has not passed %s.", short(commit), strings.Join(lacking, ", "))
	refusal.Details = value.ObjectOf("commit", commit, "gates", statuses)
	return refusal
}

// land is safe to repeat, since it first looks whether the branch has the commit.
func (w *workspace) land(ctx context.Context, in promoteIn, commit, branch string) (head string, err error) {
	remote, err := w.remote(ctx)
	if head = commit; err == nil && in.Mode != "push" {
		var there bool
		if head, there, err = w.headWith(ctx, remote, in, commit, branch); there {
			return head, nil
		}
	}
	if err == nil { // It fails for a holder that has lost the run (DUR-4).
		err = note(ctx, "promoting", value.ObjectOf("commit", commit, "head", head, "branch", branch))
	}
	if err != nil {
		return "", err
	}
	return head, remote.Push(context.WithoutCancel(ctx), w.Source, head, branch) // Past here nothing is rolled back (DUR-23).
}

// headWith returns what the branch must become to have a commit, and whether it is that already.
func (w *workspace) headWith(ctx context.Context, remote git.Repo, in promoteIn, commit, branch string) (head string, there bool, err error) {
	if head, err = remote.Fetch(ctx, w.Source, branch); err != nil {
		return "", false, err
	} else if there, err = remote.Contains(ctx, head, commit); there || err != nil {
		return head, there, err
	}
	if hasBase, err := remote.Contains(ctx, head, w.Base); err != nil || !hasBase {
		return "", false, cmp.Or(err, error(failure("base_missing", "The branch %q lacks the workspace's base, %s, so it would gain commits that no gate has seen.", branch, short(w.Base))))
	}
	if ahead, err := remote.Contains(ctx, commit, head); ahead || err != nil {
		return commit, false, err
	} else if in.Mode == "fast_forward" {
		return "", false, failure("branch_moved", "The branch %q has moved since the workspace was made.", branch)
	}
	head, err = remote.Merge(ctx, head, commit, cmp.Or(in.Message, fmt.Sprintf("Merge %s into %s", short(commit), branch)))
	if conflict, is := errors.AsType[git.Conflict](err); is {
		refusal := failure("merge_conflict", "The change cannot be merged into %q: %.1000v.", branch, conflict)
		files, _ := value.From([]string(conflict))
		refusal.Details, err = value.ObjectOf("files", files, "commit", commit), refusal
	}
	return head, false, err
}
