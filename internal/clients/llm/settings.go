package llm

import (
	"cmp"
	"fmt"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/weirflow/weir/internal/suggest"
	"github.com/weirflow/weir/node"
)

// The kinds of provider. Each is also the name of the one that its variables set up.
const (
	OpenAI    = "openai"
	Anthropic = "anthropic"
)

var homes = map[string]string{OpenAI: "https://api.openai.com/v1", Anthropic: "https://api.anthropic.com"}

// Purposes lists them all, and DefaultVariable names the variable that holds each one's default model.
var (
	Purposes        = []node.ModelPurpose{node.ForChat, node.ForEmbedding, node.ForModeration, node.ForRerank}
	DefaultVariable = map[node.ModelPurpose]string{
		node.ForChat: "WEIR_MODEL", node.ForEmbedding: "WEIR_EMBEDDING_MODEL",
		node.ForModeration: "WEIR_MODERATION_MODEL", node.ForRerank: "WEIR_RERANK_MODEL",
	}
)

// Provider is a service that runs models.
type Provider struct {
	Name string
	// Kind is the API that it speaks.
	Kind string
	// BaseURL is empty for the API's own maker.
	BaseURL string
	APIKey  string
}

var providerName = regexp.MustCompile(`^[a-z][a-z0-9_-]{0,39}$`)

// Check says what is wrong with a provider, apart from a missing key.
func (p Provider) Check() error {
	address, err := url.Parse(p.Address())
	switch {
	case !providerName.MatchString(p.Name):
		return unusable("A provider's name is up to 40 small letters, digits, - and _, and starts with a letter. %.60q is not.", p.Name)
	case homes[p.Kind] == "":
		return unusable("The provider %q has the kind %.40q. Use %q or %q.", p.Name, p.Kind, OpenAI, Anthropic)
	case err != nil || address.Host == "" || address.Scheme != "http" && address.Scheme != "https":
		return unusable("The base URL of the provider %q must start with http:// or https://, as in http://localhost:11434/v1.", p.Name)
	case address.User != nil || address.RawQuery != "" || address.Fragment != "":
		return unusable("The base URL of the provider %q must hold no password, query or fragment.", p.Name)
	case strings.ContainsFunc(p.APIKey, func(r rune) bool { return r <= ' ' || r > '~' }):
		return unusable("The API key of the provider %q holds a space, a line break or a character that is not ASCII.", p.Name)
	}
	return nil
}

// Address is the base URL in effect.
func (p Provider) Address() string { return strings.TrimRight(cmp.Or(p.BaseURL, homes[p.Kind]), "/") }

// Ready is [Provider.Check], and also names a missing key. Of the compatible servers, most need none.
func (p Provider) Ready() error {
	if err := p.Check(); err != nil || p.APIKey != "" || p.Kind == OpenAI && p.Address() != homes[OpenAI] {
		return err
	}
	if p.Name != p.Kind {
		return unusable("The provider %q has no API key.", p.Name)
	}
	return unusable("The provider %q has no API key. Set %s_API_KEY, or add the key under Providers in the console.", p.Name, strings.ToUpper(p.Kind))
}

// Settings are the providers, and the default model for each purpose.
type Settings struct {
	Providers []Provider
	Defaults  map[node.ModelPurpose]string
}

// FromEnvironment reads the usual variables.
func FromEnvironment(getenv func(string) string) Settings {
	read := func(name string) string { return strings.TrimSpace(getenv(name)) }
	s := Settings{Defaults: map[node.ModelPurpose]string{}}
	for _, kind := range []string{OpenAI, Anthropic} {
		prefix := strings.ToUpper(kind)
		if p := (Provider{kind, kind, read(prefix + "_BASE_URL"), read(prefix + "_API_KEY")}); p.BaseURL+p.APIKey != "" {
			s.Providers = append(s.Providers, p)
		}
	}
	for purpose, variable := range DefaultVariable {
		if name := read(variable); name != "" {
			s.Defaults[purpose] = name
		}
	}
	return s
}

// Over returns s, with those providers and defaults of under that s lacks.
func (s Settings) Over(under Settings) Settings {
	both := Settings{Providers: slices.Clone(s.Providers), Defaults: map[node.ModelPurpose]string{}}
	for _, p := range under.Providers {
		if _, found := s.Provider(p.Name); !found {
			both.Providers = append(both.Providers, p)
		}
	}
	maps.Copy(both.Defaults, under.Defaults)
	for purpose, name := range s.Defaults {
		both.Defaults[purpose] = cmp.Or(name, both.Defaults[purpose])
	}
	return both
}

// Provider looks up one that has been set up.
func (s Settings) Provider(name string) (Provider, bool) {
	if i := slices.IndexFunc(s.Providers, func(p Provider) bool { return p.Name == name }); i >= 0 {
		return s.Providers[i], true
	}
	return Provider{Name: name, Kind: name}, false
}

// Model is one model of a provider that is ready.
type Model struct {
	Provider Provider
	Name     string
}

func (m Model) String() string { return m.Provider.Name + "/" + m.Name }

// Resolve finds the model that a name stands for, or says what is missing.
func (s Settings) Resolve(use node.ModelUse) (Model, error) {
	use.Purpose = cmp.Or(use.Purpose, node.ForChat)
	name := cmp.Or(strings.TrimSpace(use.Name), s.Defaults[use.Purpose])
	if name == "" {
		return Model{}, unusable("No %s model is chosen. Give the node one as PROVIDER/MODEL, set %s, or choose a default under Providers in the console.",
			use.Purpose, DefaultVariable[use.Purpose])
	}
	owner, model, qualified := strings.Cut(name, "/")
	if !qualified {
		owner, model = s.ownerOf(name, use.Purpose), name
	}
	p, found := s.Provider(strings.ToLower(owner))
	switch {
	case !qualified && owner == "":
		return Model{}, unusable("The model %.100q names no provider. Write it as PROVIDER/MODEL, or set %s to a model of the same provider.", name, DefaultVariable[use.Purpose])
	case !found && homes[p.Kind] == "":
		return Model{}, unusable("The model %.100q needs the provider %.40q, and there is none of that name. %s", name, owner, s.hint(owner, name))
	case model == "":
		return Model{}, unusable("The model %.100q has no name after its provider.", name)
	case p.Kind == Anthropic && use.Purpose != node.ForChat:
		return Model{}, unusable("The provider %q speaks Anthropic's API, which has no %s models.", p.Name, use.Purpose)
	}
	return Model{p, model}, p.Ready()
}

// ownerOf picks the provider for a bare name: that of the default model, or else
// the only one, or else the one that the name suggests.
func (s Settings) ownerOf(name string, purpose node.ModelPurpose) string {
	if owner, _, qualified := strings.Cut(s.Defaults[purpose], "/"); qualified {
		return owner
	}
	able := slices.DeleteFunc(slices.Clone(s.Providers), func(p Provider) bool { return p.Kind == Anthropic && purpose != node.ForChat })
	_, hasOpenAI := s.Provider(OpenAI)
	switch {
	case len(able) == 1:
		return able[0].Name
	case strings.HasPrefix(name, "claude"):
		return Anthropic
	case hasOpenAI || len(able) == 0:
		return OpenAI
	}
	return ""
}

func (s Settings) hint(owner, name string) string {
	names := []string{OpenAI, Anthropic}
	for _, p := range s.Providers {
		names = append(names, p.Name)
	}
	if closest, ok := suggest.Nearest(owner, names); ok {
		return fmt.Sprintf("Did you mean %q?", closest)
	}
	return fmt.Sprintf("If the slash is part of the model's name, write %.110q.", OpenAI+"/"+name)
}

func unusable(format string, args ...any) error {
	return &node.Error{Code: node.CodeNoModel, Message: fmt.Sprintf(format, args...)}
}
