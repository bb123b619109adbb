package llm_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/weirflow/weir/internal/clients/llm"
	"github.com/weirflow/weir/internal/testkit/modeltest"
)

func TestManyTextsAreEmbeddedInOrder(t *testing.T) {
	r, texts := newRig(t, llm.OpenAI), make([]string, 200)
	for i := range texts {
		texts[i] = fmt.Sprint("text ", i)
	}
	result, err := r.Embed(r.ctx, "small", texts)
	if err != nil || !slices.EqualFunc(result.Vectors, texts, func(v []float64, text string) bool { return slices.Equal(v, modeltest.Vector(text)) }) {
		t.Fatal(err, len(result.Vectors))
	}
	same(t, result.Receipt, `{"provider":"openai","model":"small","usage":{"input_tokens":400,"output_tokens":0,"calls":3}}`)
}

func TestAnAnswerThatDoesNotFitItsQuestionIsRefused(t *testing.T) {
	two := []string{"a", "b"}
	embed := func(c *llm.Client) error { _, err := c.Embed(t.Context(), "m", two); return err }
	moderate := func(c *llm.Client) error { _, err := c.Moderate(t.Context(), "m", "a"); return err }
	rerank := func(c *llm.Client) error { _, err := c.Rerank(t.Context(), "m", "a", two); return err }
	for _, c := range []struct {
		ask        func(*llm.Client) error
		body, part string
	}{
		{embed, `{"data": [{"embedding": [1]}]}`, "1 vectors for 2 texts"},
		{embed, `{"data": [{"embedding": [1]}, {"embedding": [1, 2]}]}`, "differ in length"},
		{embed, `{"data": [{"embedding": "AAAA"}, {"embedding": "AAAA"}]}`, "are empty"},
		{embed, `{"data": [{"embedding": [1]}, {"embedding": [null]}]}`, "holds null"},
		{moderate, `{"results": [{}]}`, "no verdict"},
		{rerank, `{"results": [{"index": 2, "relevance_score": 1}]}`, "has the result"},
		{rerank, `{"results": [{"index": 1, "relevance_score": 1}]}`, "ranks 1 of 2"},
	} {
		refused(t, c.ask(newClient(t, newRig(t, llm.OpenAI).Mock.Settings(llm.OpenAI), raw{"application/json", c.body})), "model_reply_invalid", c.part)
	}
}

func TestTextThatIsNotUTF8IsRefusedBeforeItIsSent(t *testing.T) {
	r, broken := newRig(t, llm.OpenAI), "caf\xe9"
	_, embedding := r.Embed(r.ctx, "m", []string{broken})
	_, moderation := r.Moderate(r.ctx, "m", broken)
	_, ranking := r.Rerank(r.ctx, "m", broken, []string{"a"})
	for _, err := range []error{embedding, moderation, ranking} {
		refused(t, err, "invalid_parameter", "The text cannot be sent")
	}
}
