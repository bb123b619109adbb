package question_test

import (
	"strings"
	"testing"

	"github.com/weirflow/weir/internal/question"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

func TestAReviewTakesOnlyDecisions(t *testing.T) {
	q := node.Question{Kind: node.Review, Changes: []node.Change{{Field: "a", Original: "old", Proposed: "new"}, {Field: "b"}}}
	for text, want := range map[string]string{
		"all":  `"summary":{"accepted":2,"rejected":0,"total":2}`,
		"None": `"a":{"accepted":false,"value":"old"}`,
		" a ":  `"a":{"accepted":true,"value":"new"},"b":{"accepted":false`,
		"a, c": "must be all, none, or some of: a, b",
		"":     "must be all, none",
		`{"decisions":{"a":{"accepted":true,"value":"forged"},"b":{"accepted":true}}}`: `"a":{"accepted":true,"value":"new"}`,
		`{"decisions":{"a":{"accepted":true}}}`:                                        "decisions.b.accepted",
		`{"decisions":{"a":{"accepted":true},"b":{"accepted":true},"c":{}}}`:           `"c", which is not under review`,
	} {
		answer, err := question.FromText(q, text)
		if err == nil {
			answer, err = question.Check(q, answer)
		}
		got := value.JSON(answer)
		if err != nil {
			got = err.Error()
		}
		if !strings.Contains(got, want) {
			t.Errorf("%q gives %s, want %s", text, got, want)
		}
	}
}

func TestQuestionsThatNobodyCouldAnswer(t *testing.T) {
	for _, q := range []node.Question{
		{Kind: node.Review},
		{Kind: node.Review, Changes: []node.Change{{Field: "a"}, {Field: "a"}}},
		{Kind: node.Confirmation, Approvers: []string{""}},
		{Kind: node.Callback},
	} {
		if question.Answerable(q) == nil {
			t.Errorf("%+v is accepted", q)
		}
	}
}
