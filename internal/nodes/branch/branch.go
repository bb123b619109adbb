// Package branch matches a node's outcome to one of the exits that its author named.
package branch

import (
	"fmt"
	"strings"

	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

// Default is the name, or the value, of a branch that takes what no other does.
const Default = "default"

// TrueOrFalse is the setting of a node whose outcome is a boolean.
type TrueOrFalse struct {
	Branches []node.Branch `json:"branches" node:"setting,verbatim" default:"[{\"name\":\"True\",\"value\":true},{\"name\":\"False\",\"value\":false}]" doc:"The exits, and the outcome that takes each."`
}

// Taken is the output that steers the run.
type Taken struct {
	ActiveBranches []string `json:"active_branches,omitzero" node:"closed" doc:"The exit that was taken."`
}

// Take picks the branch for an outcome (BR-4): the one with that value, or else
// with that name, or else the default one. With none of these it fails, since
// naming an exit that no port carries would silently end the run.
func Take(branches []node.Branch, outcome any) (Taken, error) {
	if taken, ok := First(branches, func(b node.Branch) bool { return denotes(b.Value, outcome) }); ok {
		return taken, nil
	}
	for _, name := range []string{value.Text(outcome), Default} {
		if taken, ok := Called(branches, name); ok {
			return taken, nil
		}
	}
	return Taken{}, Unmatched(outcome)
}

// First picks the first branch that matches. One without a name is no branch.
func First(branches []node.Branch, matches func(node.Branch) bool) (Taken, bool) {
	for _, b := range branches {
		if b.Name != "" && matches(b) {
			return Taken{[]string{b.Name}}, true
		}
	}
	return Taken{}, false
}

// Called picks the branch with this name, or else with this text as its value.
func Called(branches []node.Branch, name string) (Taken, bool) {
	if taken, ok := First(branches, func(b node.Branch) bool { return strings.EqualFold(b.Name, name) }); ok {
		return taken, true
	}
	return First(branches, func(b node.Branch) bool { return name != "" && denotes(b.Value, name) })
}

// Unmatched is the failure of a node whose outcome no branch takes.
func Unmatched(outcome any) error {
	return &node.Error{
		Code:    "no_matching_branch",
		Message: fmt.Sprintf("No branch takes the value %.200s. Add a branch with that value, or a default branch.", value.JSON(outcome)),
	}
}

func denotes(configured, outcome any) bool {
	switch outcome := outcome.(type) {
	case bool:
		text := value.Text(configured)
		if outcome {
			return text == "1" || strings.EqualFold(text, "true")
		}
		return text == "0" || strings.EqualFold(text, "false")
	case string:
		text, ok := configured.(string)
		return ok && strings.EqualFold(text, outcome)
	}
	return value.Equal(configured, outcome)
}
