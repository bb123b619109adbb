// Package question checks answers against the questions that they answer.
package question

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

// InvalidAnswer says why an answer does not fit. The question stays open.
type InvalidAnswer struct{ Reason string }

func (e *InvalidAnswer) Error() string { return "the answer " + e.Reason }

func invalid(format string, args ...any) error { return &InvalidAnswer{fmt.Sprintf(format, args...)} }

// Answerable refuses a question that no answer could satisfy.
func Answerable(q node.Question) error {
	if slices.ContainsFunc(q.Approvers, func(name string) bool { return strings.TrimSpace(name) == "" }) {
		return errors.New("one of its approvers is blank")
	}
	switch q.Kind {
	case node.Review:
		return reviewable(q.Changes)
	case node.Confirmation, node.Text:
	case node.Timer, node.Callback:
		if q.ExpiresAt.IsZero() {
			return errors.New("it would wait for ever")
		}
	case node.Choice:
		if len(q.Options) == 0 {
			return errors.New("it has no options")
		}
	case node.Form:
		_, err := compileForm(q.Schema)
		return err
	default:
		return fmt.Errorf("its kind, %q, is unknown", q.Kind)
	}
	return nil
}

// Check returns the answer as its node will receive it.
func Check(q node.Question, given any) (any, error) {
	answer, err := value.From(given)
	if err != nil {
		return nil, invalid("is not JSON: %v", err)
	}
	switch q.Kind {
	case node.Confirmation:
		if _, ok := answer.(bool); !ok {
			return nil, invalid("must be true or false")
		}
	case node.Text:
		text, ok := answer.(string)
		if !ok {
			return nil, invalid("must be text")
		}
		err = withinBounds(q, utf8.RuneCountInString(text), "characters")
	case node.Choice:
		return checkChoice(q, answer)
	case node.Review:
		return checkReview(q.Changes, answer)
	case node.Form:
		err = checkForm(q.Schema, answer)
	default:
	}
	return answer, err
}

func withinBounds(q node.Question, count int, unit string) error {
	switch {
	case count < q.Min:
		return invalid("must have at least %d %s", q.Min, unit)
	case q.Max > 0 && count > q.Max:
		return invalid("must have at most %d %s", q.Max, unit)
	}
	return nil
}

func checkChoice(q node.Question, answer any) (any, error) {
	if !q.Multiple {
		return optionFor(q, answer)
	}
	picks, ok := answer.([]any)
	if !ok {
		return nil, invalid("must be a list of options")
	}
	chosen := make([]any, 0, len(picks))
	for _, pick := range picks {
		option, err := optionFor(q, pick)
		if err != nil {
			return nil, err
		}
		if slices.ContainsFunc(chosen, func(earlier any) bool { return value.Equal(earlier, option) }) {
			return nil, invalid("names %s twice", value.JSON(option))
		}
		chosen = append(chosen, option)
	}
	return chosen, withinBounds(q, len(chosen), "options")
}

// optionFor also takes a value as text, which is all that a form or a terminal sends.
func optionFor(q node.Question, pick any) (any, error) {
	names := make([]string, len(q.Options))
	for i, option := range q.Options {
		if value.Equal(option.Value, pick) {
			return option.Value, nil
		}
		names[i] = value.Text(option.Value)
	}
	if text, ok := pick.(string); ok && slices.Contains(names, text) {
		return q.Options[slices.Index(names, text)].Value, nil
	}
	return nil, invalid("must be one of: %s", strings.Join(names, ", "))
}

// FromText reads an answer as a person types it: yes or no, an option's value
// or label, several of those with commas between, the fields that a review
// accepts, or else JSON.
func FromText(q node.Question, text string) (any, error) {
	word := strings.TrimSpace(text)
	switch {
	case q.Kind == node.Text:
		return text, nil
	case q.Kind == node.Confirmation:
		return confirmationFromText(q, word)
	case q.Kind == node.Review && !strings.HasPrefix(word, "{"):
		return reviewFromText(q.Changes, word)
	case q.Kind == node.Choice && !q.Multiple:
		return optionFromText(q, word), nil
	case q.Kind == node.Choice && !strings.HasPrefix(word, "["):
		picks := []any{}
		for _, name := range strings.FieldsFunc(word, func(r rune) bool { return r == ',' }) {
			picks = append(picks, optionFromText(q, strings.TrimSpace(name)))
		}
		return picks, nil
	}
	parsed, err := value.ParseJSON([]byte(word))
	if err != nil {
		return nil, invalid("must be JSON: %v", err)
	}
	return parsed, nil
}

func confirmationFromText(q node.Question, word string) (any, error) {
	among := func(words ...string) bool {
		return word != "" && slices.ContainsFunc(words, func(w string) bool { return strings.EqualFold(w, word) })
	}
	switch {
	case among("yes", "y", "true", "1", q.ConfirmLabel):
		return true, nil
	case among("no", "n", "false", "0", q.CancelLabel):
		return false, nil
	}
	return nil, invalid("must be yes or no")
}

func optionFromText(q node.Question, word string) any {
	if option, err := optionFor(q, word); err == nil {
		return option
	}
	for _, option := range q.Options {
		if strings.EqualFold(option.Label, word) || strings.EqualFold(value.Text(option.Value), word) {
			return option.Value
		}
	}
	return word
}
