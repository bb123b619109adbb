package question_test

import (
	"strings"
	"testing"

	"github.com/weirflow/weir/internal/question"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

func TestATypedAnswerIsReadAndChecked(t *testing.T) {
	options := []node.Option{{Value: "s", Label: "Small"}, {Value: int64(2), Label: "Two"}}
	confirm := node.Question{Kind: node.Confirmation, ConfirmLabel: "Ship it"}
	one := node.Question{Kind: node.Choice, Options: options}
	many := node.Question{Kind: node.Choice, Options: options, Multiple: true, Min: 1}
	text := node.Question{Kind: node.Text, Max: 3}
	form := node.Question{Kind: node.Form, Schema: value.ObjectOf("required", []any{"mail"},
		"properties", value.ObjectOf("mail", value.ObjectOf("type", "string", "format", "email")))}
	for _, c := range []struct {
		q           node.Question
		typed, want string
	}{
		{confirm, " ship IT ", "true"},
		{confirm, "N", "false"},
		{confirm, "", "must be yes or no"},
		{one, "small", `"s"`},
		{one, "2", "2"},
		{one, "large", "must be one of: s, 2"},
		{many, "Two, s", `[2,"s"]`},
		{many, `["s"]`, `["s"]`},
		{many, "s,Small", `names "s" twice`},
		{many, "", "at least 1 options"},
		{text, "äöü", `"äöü"`},
		{text, "four", "at most 3 characters"},
		{form, `{"mail": "a@example.com"}`, `{"mail":"a@example.com"}`},
		{form, `{"mail": "a"}`, "at '/mail'"},
		{form, `{}`, "missing property 'mail'"},
		{form, `[]`, "must be an object"},
	} {
		answer, err := question.FromText(c.q, c.typed)
		if err == nil {
			answer, err = question.Check(c.q, answer)
		}
		if err != nil && !strings.Contains(err.Error(), c.want) || err == nil && value.JSON(answer) != c.want {
			t.Errorf("%s %q gave %v, %v; want %s", c.q.Kind, c.typed, answer, err, c.want)
		}
	}
}

func TestAQuestionThatNobodyCouldAnswerIsRefused(t *testing.T) {
	for want, q := range map[string]node.Question{
		"no options": {Kind: node.Choice},
		"unknown":    {Kind: "riddle"},
		"not valid":  {Kind: node.Form, Schema: value.ObjectOf("type", "sentence")},
		"no URLLoad": {Kind: node.Form, Schema: value.ObjectOf("$ref", "file:///schema.json")},
	} {
		if err := question.Answerable(q); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v gave %v", q, err)
		}
	}
}
