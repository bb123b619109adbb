package question

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

func reviewable(changes []node.Change) error {
	if len(changes) == 0 {
		return errors.New("it has no changes")
	}
	seen := map[string]bool{}
	for i, change := range changes {
		if change.Field == "" || seen[change.Field] {
			return fmt.Errorf("change %d needs a field that no other has", i+1)
		}
		seen[change.Field] = true
	}
	return nil
}

// checkReview takes only the decisions from an answer. Values and counts follow
// from them, so that nobody can slip in a value that was not proposed.
func checkReview(changes []node.Change, answer any) (any, error) {
	object, _ := answer.(*value.Object)
	given, decisions, count := object.Object("decisions"), &value.Object{}, 0
	for _, change := range changes {
		accepted, decided := given.Object(change.Field).Get("accepted").(bool)
		if !decided {
			return nil, invalid(`must have true or false at decisions.%s.accepted`, change.Field)
		}
		kept := change.Original
		if accepted {
			kept, count = change.Proposed, count+1
		}
		decisions.Set(change.Field, value.ObjectOf("accepted", accepted, "value", kept))
	}
	for field := range given.All() {
		if !decisions.Has(field) {
			return nil, invalid("decides on %q, which is not under review", field)
		}
	}
	summary := value.ObjectOf("accepted", count, "rejected", len(changes)-count, "total", len(changes))
	return value.ObjectOf("decisions", decisions, "summary", summary), nil
}

// reviewFromText reads "all", "none", or the fields to accept.
func reviewFromText(changes []node.Change, text string) (any, error) {
	isField := func(name string) bool {
		return slices.ContainsFunc(changes, func(c node.Change) bool { return c.Field == name })
	}
	all := !isField(text) && strings.EqualFold(text, "all")
	decisions := &value.Object{}
	for _, change := range changes {
		decisions.Set(change.Field, value.ObjectOf("accepted", all))
	}
	if isField(text) || !all && !strings.EqualFold(text, "none") {
		for name := range strings.SplitSeq(text, ",") {
			if name = strings.TrimSpace(name); !isField(name) {
				return nil, invalid("must be all, none, or some of: %s", strings.Join(decisions.Keys(), ", "))
			}
			decisions.Set(name, value.ObjectOf("accepted", true))
		}
	}
	return value.ObjectOf("decisions", decisions), nil
}
