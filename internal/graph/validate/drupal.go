package validate

import "strings"

// drupalOnly has a hint for each of FlowDrop's processors that only wraps a Drupal module.
var drupalOnly = map[string]string{
	"flowdrop_ai_provider_guardrails": "It runs a guardrail set of Drupal's AI module. Use flowdrop_ai_provider_moderation, " +
		"or flowdrop_ai_provider_chat with a schema for its verdict, and then a boolean_gateway.",
	"flowdrop_agents_ai_agents_executor": "It runs an agent of Drupal's AI Agents module. Use the agent node, " +
		"with that agent's prompt as its system_prompt and its tools wired to it.",
}

// drupalHint takes the id of a type or of a processor.
func drupalHint(id string) string { return drupalOnly[strings.ReplaceAll(id, ":", "_")] }
