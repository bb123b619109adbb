package tools

import (
	"context"
	_ "embed"
	"fmt"
	"slices"

	"github.com/weirflow/weir/internal/service"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
	"github.com/weirflow/weir/workflow"
)

var (
	//go:embed assistant.yaml
	assistantWorkflow []byte
	//go:embed assistant.md
	assistantRules string
)

// InstallAssistant gives the service the editor's assistant: a workflow whose
// agent has the tools that only read, and one that proposes.
func (s *Set) InstallAssistant() error {
	a := assistant{s, Declare(described("propose_change", "", "Offers the author a new state of the draft. It is validated first, and refused with its problems if it has an error."), s.propose)}
	return s.SetAssistant(assistantWorkflow,
		node.New("weir:assistant_brief", a.brief, node.Waits),
		node.New("weir:assistant_tools", a.call, node.Waits, node.ListsTools(a.list), node.Description{Tool: true}))
}

type assistant struct {
	*Set
	proposing *Tool
}

// given are the run's inputs. A tool's job has them too, as [node.Job.Inputs].
type given struct {
	Document    *value.Object `json:"document"`
	Permissions []string      `json:"permissions"`
}

type briefing struct {
	Prompt string `json:"prompt"`
}

// brief is a node and no template, since the guide and the draft are full of braces.
func (a assistant) brief(ctx context.Context, in given) (out briefing, err error) {
	if ctx, err = a.Assisted(ctx); err != nil {
		return out, err
	}
	draft, err := workflow.FromObject(in.Document)
	if err != nil {
		return out, err
	}
	outline, err := a.Outline(ctx, draft)
	if err != nil {
		return out, err
	}
	checked, err := a.Check(ctx, draft)
	if err != nil {
		return out, err
	}
	out.Prompt = fmt.Sprintf("%s\n%s\n# The draft\n\n<draft>\n%s</draft>\n", assistantRules, guide, outline)
	if len(checked.Problems) > 0 && len(draft.Nodes) > 0 {
		out.Prompt += "\nIts problems:\n" + checked.Problems.Error() + "\n"
	}
	return out, nil
}

// tools leaves out the guide, which is in the prompt.
func (a assistant) tools(ctx context.Context) []*Tool {
	return append(slices.DeleteFunc(a.Own(ctx), func(tool *Tool) bool { return !tool.ReadOnly || tool.Name == guideTool }), a.proposing)
}

func (a assistant) list(ctx context.Context, _ *value.Object) (listed []node.Tool, err error) {
	if ctx, err = a.Assisted(ctx); err != nil {
		return nil, err
	}
	for _, tool := range a.tools(ctx) {
		listed = append(listed, tool.Tool)
	}
	return listed, nil
}

// answered is a tool's result for the model, and for the author.
type answered struct {
	Result    any             `json:"result"`
	Artifacts []node.Artifact `json:"artifacts"`
}

func (a assistant) call(ctx context.Context, in struct {
	Call node.ToolCall `json:"__tool_call__"`
},
) (out answered, err error) {
	if ctx, err = a.Assisted(ctx); err != nil {
		return out, err
	}
	tools := a.tools(ctx)
	i := slices.IndexFunc(tools, func(tool *Tool) bool { return tool.Name == in.Call.Name })
	if i < 0 {
		return out, fmt.Errorf("the author no longer has the permission for %s", in.Call.Name)
	}
	arguments, _ := in.Call.Arguments.(*value.Object)
	if out.Result, err = a.Call(ctx, tools[i], arguments); err == nil && tools[i] == a.proposing {
		err = value.Decode(out.Result, &out)
	}
	return out, err
}

// longestProposal leaves room in an artifact for JSON's escapes.
const longestProposal = 200 << 10

func (s *Set) propose(ctx context.Context, in struct {
	Summary string `json:"summary" minLength:"1" maxLength:"500" doc:"What changes, in one sentence for the author."`
	YAML    string `json:"yaml" doc:"The whole workflow, and not only what changes."`
},
) (*answered, error) {
	if len(in.YAML) > longestProposal {
		return nil, service.Refuse(service.Invalid, "PROPOSAL_TOO_LARGE", "A proposal has at most %d KiB.", longestProposal>>10)
	}
	draft, err := workflow.FromObject(node.JobFrom(ctx).Inputs.Object("document"))
	if err != nil {
		return nil, err
	}
	proposal, checked, err := s.Propose(ctx, draft, in.Summary, in.YAML)
	if err != nil {
		return nil, err
	}
	told := "It is valid, and the author can now review it."
	if len(checked.Problems) > 0 {
		told += " It has warnings:\n" + checked.Problems.Error()
	}
	return &answered{told, []node.Artifact{{Type: service.ProposalType, Payload: proposal}}}, nil
}
