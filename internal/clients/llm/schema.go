package llm

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/weirflow/weir/internal/schemacheck"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

const mostFaults = 10

// chatToSchema checks the answer itself, since no provider holds a model to all
// of JSON Schema. A wrong answer goes back to the model once, with its faults.
func (c *Client) chatToSchema(ctx context.Context, m Model, request node.ChatRequest) (node.ChatReply, error) {
	schema, err := schemacheck.Compile(request.Schema)
	if err != nil {
		return node.ChatReply{}, node.Invalid("The schema is not a valid JSON Schema: %v", err)
	}
	var used node.Usage
	for corrected := false; ; corrected = true {
		reply, err := c.chat(ctx, m, request)
		used = used.Plus(reply.Usage)
		if reply.Usage = used; err != nil || len(reply.Message.ToolCalls) > 0 {
			return reply, err
		}
		data, faults := readAnswer(reply.Message.Content, schema)
		details := value.ObjectOf("text", reply.Message.Content, "faults", faults)
		switch {
		case reply.Truncated:
			return reply, &node.Error{Code: "model_reply_truncated", Details: details,
				Message: fmt.Sprintf("The token limit cut off the answer of %s, so it is not whole data. Raise the limit.", m)}
		case faults == nil:
			reply.Data = data
			return reply, nil
		case corrected:
			return reply, &node.Error{Code: "model_reply_invalid", Retryable: true, Details: details,
				Message: fmt.Sprintf("The answer of %s does not fit the schema: %s.", m, strings.Join(faults, "; "))}
		}
		request.Messages = append(slices.Clip(request.Messages), reply.Message, node.Message{
			Role: node.RoleUser, Content: "That does not fit the JSON Schema: " + strings.Join(faults, "; ") + ". Answer again, with the JSON alone.",
		})
		if request.OnRestart != nil {
			request.OnRestart()
		}
	}
}

var codeFence = regexp.MustCompile("(?is)^\\s*```(?:json)?(.*)```\\s*$")

func readAnswer(text string, schema *schemacheck.Schema) (data any, faults []string) {
	data, err := value.ParseJSON([]byte(codeFence.ReplaceAllString(text, "$1")))
	if err != nil {
		return nil, []string{"it is not JSON"}
	}
	if faults = schema.Faults(data); len(faults) > mostFaults {
		faults = append(faults[:mostFaults], fmt.Sprintf("and %d more", len(faults)-mostFaults))
	}
	return data, faults
}

// withSchema asks in words, where the API has no field that takes this schema.
func withSchema(system string, schema *value.Object) string {
	return paragraphs(system, "Give your final answer as JSON alone. It must satisfy this JSON Schema:\n"+schema.String())
}

func paragraphs(first, second string) string {
	if first == "" || second == "" {
		return first + second
	}
	return first + "\n\n" + second
}

var anthropicFormats = []string{"date-time", "time", "date", "duration", "email", "hostname", "uri", "ipv4", "ipv6", "uuid"}

// narrowed rewrites a schema in the subset that Anthropic enforces, with the
// other keywords in descriptions. It is nil where the subset would forbid what
// the schema is there to allow, such as an object with any keys.
func narrowed(schema *value.Object) *value.Object {
	kind, fits := schema.Text("type"), true
	narrow := func(v any) any {
		inner, _ := v.(*value.Object)
		inner = narrowed(inner)
		fits = fits && inner != nil
		return inner
	}
	kept, others := &value.Object{}, &value.Object{}
	for key, v := range schema.All() {
		switch key {
		case "$schema", "$id":
		case "type", "title", "description", "required", "enum":
			kept.Set(key, v)
		case "items":
			kept.Set(key, narrow(v))
		case "properties":
			properties := &value.Object{}
			for name, property := range schema.Object(key).All() {
				properties.Set(name, narrow(property))
			}
			kept.Set(key, properties)
		case "additionalProperties":
			fits = fits && v == false
		case "$ref", "anyOf", "oneOf", "allOf", "patternProperties", "prefixItems":
			return nil
		default:
			if key == "format" && slices.Contains(anthropicFormats, value.Text(v)) {
				kept.Set(key, v)
			} else {
				others.Set(key, v)
			}
		}
	}
	if !fits || kind == "" || kind == "object" && kept.Object("properties").Len() == 0 || kind == "array" && !kept.Has("items") {
		return nil
	}
	if kind == "object" {
		kept.Set("additionalProperties", false)
	}
	if others.Len() > 0 {
		kept.Set("description", paragraphs(kept.Text("description"), others.String()))
	}
	return kept
}
