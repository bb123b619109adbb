package llm_test

import (
	"strings"
	"testing"

	"github.com/weirflow/weir/internal/clients/llm"
	"github.com/weirflow/weir/internal/testkit/modeltest"
	"github.com/weirflow/weir/node"
)

const order = `{"type":"object","required":["count"],"properties":{"count":{"type":"integer","description":"How many.","minimum":1}}}`

func toSchema(t *testing.T, schema string) node.ChatRequest {
	request := hi()
	request.Schema = object(t, schema)
	return request
}

func TestAnAnswerIsCheckedAndCorrectedOnce(t *testing.T) {
	onBoth(t, func(t *testing.T, kind string) {
		r := newRig(t, kind, modeltest.Say(`{"count": 0}`), modeltest.Say("```json\n{\"count\": 2}\n```\n"))
		reply := r.ask(toSchema(t, order))
		same(t, []any{reply.Data, reply.Usage}, `[{"count":2},{"input_tokens":20,"output_tokens":10,"calls":2}]`)
		if told := r.Requests()[1].Last().Content; !strings.Contains(told, "'/count': minimum") {
			t.Error(told)
		}

		r.Script(modeltest.Say("Two."), modeltest.Say(`{}`))
		reply, err := r.Chat(r.ctx, toSchema(t, order))
		same(t, []any{refused(t, err, "model_reply_invalid", "missing property 'count'").Details.Get("text"), reply.Usage.Calls}, `["{}",2]`)

		r.Script(modeltest.Reply{Text: `{"count": `, Truncated: true})
		_, err = r.Chat(r.ctx, toSchema(t, order))
		refused(t, err, "model_reply_truncated", "Raise the limit")

		r.Script(modeltest.Use("stock", "{}"))
		same(t, r.ask(toSchema(t, order)).Data, "null")

		_, err = r.Chat(r.ctx, toSchema(t, `{"type": "whole"}`))
		refused(t, err, "invalid_parameter", "not a valid JSON Schema")
	})
}

func TestASchemaGoesInTheAPIsFieldWhereThatTakesIt(t *testing.T) {
	for _, c := range []struct{ kind, schema, answer, sent string }{
		{llm.OpenAI, order, `{"count": 1}`, order},
		{llm.OpenAI, `{"type":"array"}`, `[]`, ""},
		{llm.Anthropic, order, `{"count": 1}`,
			`{"type":"object","required":["count"],"properties":{"count":{"type":"integer","description":"How many.\n\n{\"minimum\":1}"}},"additionalProperties":false}`},
		{llm.Anthropic, `{"type":"array","items":{"type":"string","format":"date"}}`, `["2027-01-01"]`, `{"type":"array","items":{"type":"string","format":"date"}}`},
		{llm.Anthropic, `{"type":"object","properties":{"any":{"type":"object"}}}`, `{"any": {"a": 1}}`, ""},
		{llm.Anthropic, `{"anyOf":[{"type":"string"},{"type":"null"}]}`, `"a"`, ""},
	} {
		r := newRig(t, c.kind, modeltest.Say(c.answer))
		r.ask(toSchema(t, c.schema))
		if sent := r.Requests()[0]; string(sent.Schema) != c.sent || strings.HasSuffix(sent.System, c.schema) != (c.sent == "") {
			t.Errorf("%s was sent %s", c.kind, sent.Body)
		}
	}
}
