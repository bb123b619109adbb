package coding

import (
	"context"

	"github.com/weirflow/weir/internal/clients/git"
	"github.com/weirflow/weir/internal/clients/workshop"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

type workspaceIn struct {
	Repository string `json:"repository" node:"required,hidden" format:"repository" doc:"The name under which an admin has registered it."`
	From       string `json:"from" node:"hidden" default:"" title:"From branch" doc:"The branch to start from, or empty for the repository's default."`
}

type workspaceOut struct {
	Base   string `json:"base" doc:"The commit that it starts from."`
	From   string `json:"from" node:"hidden" doc:"The branch that had that commit."`
	Branch string `json:"branch" node:"hidden" doc:"The run's own branch."`
}

func workspaceNode() *node.Processor {
	return node.New("weir:workspace", makeWorkspace, supervised("Workspace", "mdi:source-branch-plus", "Gives the run a git worktree and a branch of its own.", "skip",
		checksBranch("from"), node.StandIn(func(ctx context.Context, in workspaceIn) (workspaceOut, error) {
			node.TestNote(ctx, "No worktree of %q was made.", in.Repository)
			return workspaceOut{From: in.From}, nil
		}))...)
}

func checksBranch(setting string) node.ValidatesSettings {
	return func(settings *value.Object, _ node.Expressions) []node.Finding {
		if name := settings.Text(setting); name != "" && git.CheckBranch(name) != nil {
			return []node.Finding{{Setting: setting, Message: git.CheckBranch(name).Error() + "."}}
		}
		return nil
	}
}

func checkBranch(name string) error {
	if err := git.CheckBranch(name); err != nil {
		return node.Invalid("%v.", err)
	}
	return nil
}

func makeWorkspace(ctx context.Context, in workspaceIn) (out workspaceOut, err error) {
	w := &workspace{}
	if err := w.choose(ctx, in); err != nil {
		return out, err
	} else if err := node.JobFrom(ctx).Supervisor.Stay(); err != nil {
		return out, err
	} else if err := w.take(ctx); err != nil {
		return out, err
	}
	defer w.close()
	if err = w.choose(ctx, in); err == nil && !w.Ready { // Another job may have made it meanwhile.
		err = w.make(ctx)
	}
	return workspaceOut{w.Base, w.From, w.Branch}, err
}

// choose takes the run's workspace if it has one, and else looks the repository up.
func (w *workspace) choose(ctx context.Context, in workspaceIn) error {
	shop, err := workshop.From(ctx)
	if err == nil {
		err = noted(ctx, workspaceNote, &w.pinned)
	}
	switch {
	case err != nil:
		return err
	case w.Name != "" && (w.Name != in.Repository || in.From != "" && in.From != w.From):
		return failure("second_workspace", "A run has one workspace, and this one's is on %q. Use a sub-workflow for another.", w.Name)
	case w.Name != "":
		return nil
	case in.From != "" && checkBranch(in.From) != nil:
		return checkBranch(in.From)
	}
	w.Name, w.From = in.Repository, in.From
	w.Repository, err = shop.Repository(ctx, in.Repository)
	return err
}

func (w *workspace) make(ctx context.Context) error {
	if w.Base == "" {
		if err := w.WithMirror(ctx, func() error { return w.pinBase(ctx) }); err != nil {
			return err
		}
	} else if err := w.Empty(ctx); err != nil { // A crash may have left half of it.
		return err
	}
	if err := w.WithMirror(ctx, func() error { return w.Mirror.AddWorktree(ctx, w.Dir, w.Branch, w.Base) }); err != nil {
		return err
	}
	w.Ready = true
	return note(ctx, workspaceNote, w.pinned)
}

func (w *workspace) pinBase(ctx context.Context) error {
	remote, err := w.remote(ctx)
	if err == nil {
		err = remote.Init(ctx)
	}
	if err == nil && w.From == "" {
		w.From, err = remote.DefaultBranch(ctx, w.Source)
	}
	if err == nil {
		err = checkBranch(w.From)
	}
	if err == nil {
		w.Base, err = remote.Fetch(ctx, w.Source, w.From)
	}
	if err != nil {
		return err
	}
	return note(ctx, workspaceNote, w.pinned)
}
