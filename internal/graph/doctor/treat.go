package doctor

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/weirflow/weir/internal/graph/edit"
	"github.com/weirflow/weir/internal/suggest"
	"github.com/weirflow/weir/workflow"
)

// Remedy is one way to be rid of a finding.
type Remedy struct {
	ID    string `json:"id"`
	Label string `json:"label"`
	// Destructive marks one that removes something that the author made, or a safeguard.
	Destructive bool `json:"destructive"`
	// Safe marks one that loses nothing and guesses nothing.
	Safe bool `json:"safe"`
	// Params has at most one.
	Params []Param `json:"params"`

	ops func(choice string) []edit.Op
}

// Param is a choice that a remedy leaves to the author.
type Param struct {
	Name string `json:"name"`
	// Default is what was probably meant, if anything is.
	Default string `json:"default,omitzero"`
	// Options is empty where any text will do.
	Options []string `json:"options,omitempty"`
}

// suggested returns the choice that needs no asking, if there is one.
func (r Remedy) suggested() (choice string, ok bool) {
	if len(r.Params) == 0 {
		return "", true
	}
	return r.Params[0].Default, r.Params[0].Default != ""
}

// The codes of a remedy that is refused.
const (
	CodeGone    = "PROBLEM_GONE"
	CodeInvalid = "REMEDY_INVALID"
	CodeHarmful = "REMEDY_REFUSED"
)

func refuse(code, format string, args ...any) error {
	return &edit.Refusal{Code: code, Message: strings.TrimSpace(fmt.Sprintf(format, args...))}
}

// Treatment is a remedy that has been taken.
type Treatment struct {
	Finding    string    `json:"finding"`
	Remedy     string    `json:"remedy"`
	Label      string    `json:"label"`
	Operations []edit.Op `json:"operations"`

	Result *workflow.Workflow `json:"-"`
	after  Diagnosis
}

// Treat takes one remedy, on a copy of w. The error is an [*edit.Refusal].
func (d Doctor) Treat(w *workflow.Workflow, findingID, remedyID string, params map[string]string) (*Treatment, error) {
	diagnosis := d.examine(w)
	f := diagnosis.Find(findingID)
	if f == nil {
		return nil, refuse(CodeGone, "The workflow does not have the problem %.200q.", findingID)
	}
	var ids []string
	for _, remedy := range remediesFor(diagnosis.graph, f) {
		if ids = append(ids, remedy.ID); remedy.ID == remedyID {
			choice, err := remedy.choice(params)
			if err != nil {
				return nil, err
			}
			return d.try(w, diagnosis, f, remedy, choice)
		}
	}
	return nil, refuse(CodeInvalid, "That problem has no remedy %.80q. %s", remedyID, suggest.Hint(remedyID, ids))
}

func (r Remedy) choice(given map[string]string) (string, error) {
	for name := range given {
		if len(r.Params) == 0 || name != r.Params[0].Name {
			return "", refuse(CodeInvalid, "The remedy %s takes no %.80q.", r.ID, name)
		}
	}
	if len(r.Params) == 0 {
		return "", nil
	}
	p := r.Params[0]
	choice := cmp.Or(given[p.Name], p.Default)
	if choice == "" {
		return "", refuse(CodeInvalid, "The remedy %s needs a %q. %s", r.ID, p.Name, suggest.Hint("", p.Options))
	} else if p.Options != nil && !slices.Contains(p.Options, choice) {
		return "", refuse(CodeInvalid, "%.80q is no %s that %s can use. %s", choice, p.Name, r.ID, suggest.Hint(choice, p.Options))
	}
	return choice, nil
}

// try makes a remedy's edits, and refuses them unless the finding goes and no error comes.
// It counts by code, since an edit may move or rename what other findings are about.
func (d Doctor) try(w *workflow.Workflow, before Diagnosis, f *Finding, remedy Remedy, choice string) (*Treatment, error) {
	ops := remedy.ops(choice)
	result, err := edit.Apply(w, d.Catalog, ops...)
	if err != nil {
		return nil, refuse(CodeHarmful, "%v", err)
	}
	after := d.examine(result)
	left, errorsAdded := 0, map[string]int{}
	count := func(findings []Finding, sign int) {
		for _, other := range findings {
			if other.Code == f.Code {
				left += sign
			}
			if other.Severity == workflow.Error && !isUncovered(other, f, remedy) {
				errorsAdded[other.Code] += sign
			}
		}
	}
	count(before.Findings, -1)
	count(after.Findings, +1)
	for _, other := range slices.Backward(after.Findings) {
		if errorsAdded[other.Code] > 0 && !slices.ContainsFunc(before.Findings, func(old Finding) bool { return old.ID == other.ID && old.Message == other.Message }) {
			return nil, refuse(CodeHarmful, "That would add an error. %s %s", other.Message, other.Hint)
		}
	}
	if left >= 0 {
		return nil, refuse(CodeHarmful, "That would not remove the problem.")
	}
	label := remedy.Label
	if choice != "" {
		label += " " + choice
	}
	return &Treatment{f.ID, remedy.ID, label, ops, result, after}, nil
}

// isUncovered reports whether an error was there before the remedy, and could not be seen: the
// settings of a node with no known type are not checked, nor are the loops and the chat page of a workflow with errors.
func isUncovered(other Finding, treated *Finding, remedy Remedy) bool {
	return remedy.ID == replaceType && other.Node == treated.Node && other.part.setting != "" ||
		treated.Severity == workflow.Error && (other.Code == "STRATEGY_CANNOT_LOOP" && remedy.ID != closeLoop || other.Code == "SETTING_INVALID")
}

// TreatAll takes safe remedies until none is left. With guess, it also takes
// those that are not destructive and have a suggestion.
func (d Doctor) TreatAll(w *workflow.Workflow, guess bool) (result *workflow.Workflow, taken []*Treatment) {
	for diagnosis := d.examine(w); ; {
		next := d.firstTreatment(w, diagnosis, guess)
		if next == nil {
			return w, taken
		}
		w, diagnosis = next.Result, next.after
		taken = append(taken, &Treatment{Finding: next.Finding, Remedy: next.Remedy, Label: next.Label, Operations: next.Operations}) // Without a document each.
	}
}

func (d Doctor) firstTreatment(w *workflow.Workflow, diagnosis Diagnosis, guess bool) *Treatment {
	for _, f := range diagnosis.Findings {
		for _, remedy := range remediesFor(diagnosis.graph, &f) {
			if choice, ok := remedy.suggested(); ok && (remedy.Safe || guess && !remedy.Destructive) {
				if treatment, err := d.try(w, diagnosis, &f, remedy, choice); err == nil {
					return treatment
				}
			}
		}
	}
	return nil
}
