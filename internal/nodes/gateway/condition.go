package gateway

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/weirflow/weir/internal/lang"
	"github.com/weirflow/weir/internal/lang/php"
	"github.com/weirflow/weir/internal/nodes/branch"
	"github.com/weirflow/weir/internal/nodes/expr"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

const elseBranch = "else"

type conditionIn struct {
	expr.Inputs
	Branches []node.Branch `json:"branches" node:"setting,verbatim" engine:"expression_language" default:"[]" doc:"The exits, in order. Each one's value is a test in ExpressionLanguage, over the inputs. The exit else is always there."`
}

func condition() *node.Processor {
	return node.New("weir:condition", followFirstTrue,
		node.IsGateway, node.DynamicPorts(conditionPorts), node.ValidatesSettings(checkConditions),
		describe("Condition", "mdi:source-branch-check", "Takes the first branch whose expression is true, or else the branch else."))
}

func followFirstTrue(ctx context.Context, in conditionIn) (branch.Taken, error) {
	variables := in.Variables(nil)
	for _, b := range in.Branches {
		if b.Name == "" || isElse(b.Name) {
			continue
		}
		result, err := expr.Escaping{}.Eval(ctx, lang.ExpressionLanguage, value.Text(b.Value), variables)
		if err != nil {
			return branch.Taken{}, expr.Failed(err, "branch '%s'", b.Name)
		}
		if php.Truthy(result) {
			return branch.Taken{ActiveBranches: []string{b.Name}}, nil
		}
	}
	return branch.Taken{ActiveBranches: []string{elseBranch}}, nil
}

func isElse(name string) bool { return strings.EqualFold(strings.TrimSpace(name), elseBranch) }

func conditionPorts(settings *value.Object) node.Ports {
	ports := node.ListedPorts(settings)
	ports.Branches = append(slices.DeleteFunc(ports.Branches, isElse), elseBranch)
	return ports
}

func checkConditions(settings *value.Object, expressions node.Expressions) []node.Finding {
	c := expr.Checker{Expressions: expressions, Engine: lang.ExpressionLanguage, Setting: "branches", Variables: expr.InputNames(settings)}
	for i, item := range settings.List("branches") {
		entry, _ := item.(*value.Object)
		name, source := entry.Text("name"), strings.TrimSpace(value.Text(entry.Get("value")))
		switch {
		case isElse(name) && source != "":
			c.Findings = append(c.Findings, node.Finding{
				Setting: "branches", Message: `the branch "else" takes no expression.`, Hint: "Give the branch another name.",
			})
		case !isElse(name) && (name == "" || source == ""):
			c.Findings = append(c.Findings, node.Finding{
				Setting: "branches", Message: fmt.Sprintf("branch %d needs a name and a value.", i+1), Hint: `Write {name: Large, value: "total > 100"}.`,
			})
		default:
			c.Check(fmt.Sprintf("the branch %q", name), source)
		}
	}
	return c.Findings
}
