package llm_test

import (
	"fmt"
	"net/url"
	"strings"
	"testing"

	"github.com/weirflow/weir/internal/clients/llm"
	"github.com/weirflow/weir/node"
)

func TestNamesFindTheirModelOrSayWhatIsMissing(t *testing.T) {
	const both = "OPENAI_API_KEY=o&ANTHROPIC_API_KEY=a"
	for _, c := range []struct {
		env, name string
		purpose   node.ModelPurpose
		want      string
	}{
		{both + "&WEIR_MODEL=anthropic/big", "", "", "anthropic/big"},
		{both + "&WEIR_MODEL=openai/big", "claude-5", "", "openai/claude-5"},
		{both + "&WEIR_MODEL=claude-5", " ", "", "anthropic/claude-5"},
		{both, "gpt-5", "", "openai/gpt-5"},
		{both, " OpenAI/meta-llama/Llama-4 ", "", "openai/meta-llama/Llama-4"},
		{"OPENAI_BASE_URL=http://localhost:11434/v1", "claude-5", "", "openai/claude-5"},
		{"OPENAI_API_KEY=o%0A", "gpt-5", "", "openai/gpt-5"},
		{both + "&WEIR_MODEL=anthropic/big&WEIR_EMBEDDING_MODEL=small", "", node.ForEmbedding, "openai/small"},

		{both, "", "", "No chat model is chosen. Give the node one as PROVIDER/MODEL, set WEIR_MODEL,"},
		{both + "&WEIR_MODEL=openai/big", "", node.ForRerank, "set WEIR_RERANK_MODEL"},
		{"", "claude-5", "", "Set ANTHROPIC_API_KEY"},
		{"", "gpt-5", "", "Set OPENAI_API_KEY"},
		{"OPENAI_API_KEY=o", "anthropic/big", "", "Set ANTHROPIC_API_KEY"},
		{"ANTHROPIC_BASE_URL=http://localhost:1", "big", "", "Set ANTHROPIC_API_KEY"},
		{both, "antropic/big", "", `Did you mean "anthropic"?`},
		{both, "meta-llama/Llama-4", "", `write "openai/meta-llama/Llama-4"`},
		{both, "openai/", "", "has no name after its provider"},
		{both, "anthropic/big", node.ForEmbedding, "has no embedding models"},
		{"OPENAI_BASE_URL=localhost:11434", "small", "", "must start with http:// or https://"},
		{"OPENAI_BASE_URL=http://me:word@localhost", "small", "", "must hold no password"},
		{"OPENAI_API_KEY=Bearer+o", "small", "", "holds a space"},
	} {
		env, _ := url.ParseQuery(c.env)
		m, err := llm.FromEnvironment(env.Get).Resolve(node.ModelUse{Name: c.name, Purpose: c.purpose})
		if err == nil && m.String() != c.want || err != nil && !strings.Contains(err.Error(), c.want) {
			t.Errorf("%q with %s gives %v, %v; want %s", c.name, c.env, m, err, c.want)
		}
	}
}

func TestABareNameAmongSeveralServersNeedsItsProvider(t *testing.T) {
	settings := llm.Settings{Providers: []llm.Provider{{Name: "a", Kind: llm.OpenAI}, {Name: "b", Kind: llm.OpenAI}}}
	_, err := settings.Resolve(node.ModelUse{Name: "small"})
	refused(t, err, node.CodeNoModel, "names no provider")
}

func TestSettingsLieOverOthers(t *testing.T) {
	env := url.Values{"OPENAI_API_KEY": {"o"}, "ANTHROPIC_API_KEY": {"a"}, "WEIR_MODEL": {"chat"}, "WEIR_RERANK_MODEL": {"rerank"}}
	own := llm.Settings{
		Providers: []llm.Provider{{Name: "openai", Kind: llm.OpenAI, BaseURL: "http://mine"}},
		Defaults:  map[node.ModelPurpose]string{node.ForChat: "mine", node.ForRerank: ""},
	}
	if got := fmt.Sprint(own.Over(llm.FromEnvironment(env.Get))); got != "{[{openai openai http://mine } {anthropic anthropic  a}] map[chat:mine rerank:rerank]}" {
		t.Error(got)
	}
}
