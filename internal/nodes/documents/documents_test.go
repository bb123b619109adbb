package documents_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/weirflow/weir/internal/clients/llm"
	"github.com/weirflow/weir/internal/local"
	"github.com/weirflow/weir/internal/server"
	"github.com/weirflow/weir/internal/testkit"
	"github.com/weirflow/weir/internal/testkit/modeltest"
	"github.com/weirflow/weir/internal/testkit/servertest"
	"github.com/weirflow/weir/value"
)

// shelf is a server on which a test runs the nodes, one at a time.
type shelf struct {
	*servertest.Server
	mock *modeltest.Mock
}

func onBothDatabases(t *testing.T, test func(*testing.T, shelf)) {
	testkit.OnBothDatabases(t, func(t *testing.T, db string) {
		mock := modeltest.Start(t)
		test(t, shelf{servertest.Start(t, servertest.Options{Config: server.Config{DB: db}, Options: local.Options{Models: mock.Settings(llm.OpenAI)}}), mock})
	})
}

func (s shelf) run(kind, settings string, outputs ...string) *servertest.Reply {
	s.T.Helper()
	for i, name := range outputs {
		outputs[i] = name + ": n." + name
	}
	s.Publish(fmt.Sprintf("id: %s\nnodes: {n: {type: documents_%[1]s, config: {%s}}}\noutputs: {%s}", kind, settings, strings.Join(outputs, ", ")))
	return s.Run(kind, "{}")
}

func (s shelf) store(settings string) *servertest.Reply {
	s.T.Helper()
	return s.run("upsert", settings, "stored", "replaced", "chunks")
}

func (s shelf) search(query, settings string) *servertest.Reply {
	s.T.Helper()
	return s.run("search", "query: "+value.JSON(query)+", "+settings, "result", "results", "sources")
}

// finds checks the ids of the passages that are found, in order.
func (s shelf) finds(query, settings, want string) *servertest.Reply {
	s.T.Helper()
	reply := s.search(query, settings).Has("status", `"completed"`)
	var ids []string
	results, _ := reply.At("outputs.results").([]any)
	for _, result := range results {
		ids = append(ids, result.(*value.Object).Text("id"))
	}
	if got := strings.Join(ids, " "); got != want {
		s.T.Errorf("%q found %q, want %q", query, got, want)
	}
	return reply
}

const handbook = `documents: [
  {id: refunds, title: Returns, text: A refund takes five days., source: "https://shop.example/returns", team: sales},
  {id: pets, text: Your dog is welcome in the shop.},
  {id: hours, text: The shop opens on five days of the week.}]`

func TestASearchGivesPassagesWithTheirSources(t *testing.T) {
	onBothDatabases(t, func(_ *testing.T, s shelf) {
		s.store(handbook).Has("outputs", `{"stored":3,"replaced":0,"chunks":3}`)
		s.store("id: other, text: No refund., collection: drafts")
		s.Restart()
		s.finds("How many days do refunds take?", "", "refunds hours").
			Has("outputs.result", value.JSON("[1] Returns (https://shop.example/returns)\nA refund takes five days.\n\n[2] hours\nThe shop opens on five days of the week.")).
			Has("outputs.sources.0", `{"id":"refunds","title":"Returns","source":"https://shop.example/returns","metadata":{"team":"sales"}}`)
		s.finds("How many days do refunds take?", "limit: 1", "refunds")
		s.finds("returning", "", "refunds")
		s.finds("refund", "collection: drafts", "other")
		s.finds("what is the", "", "").Has("outputs.result", `"No passage was found."`)
		empty := s.finds("refund", "collection: draft", "")
		s.Get("/api/v1/runs/"+empty.String("id")+"/jobs").Has("items.0.warnings", value.JSON([]any{`The collection "draft" has no documents.`}))
	})
}

func TestWordsAreFoundAsPeopleTypeThem(t *testing.T) {
	onBothDatabases(t, func(_ *testing.T, s shelf) {
		s.store(`documents: [{id: de, text: "\uFEFFCafé an der Straße"}, {id: ja, text: 東京の天気は晴れです}, {id: ru, text: Привет мир},
  {id: code, text: "Part AB-1234 of O'Brien\0 at 50%"}]`).Has("outputs.stored", "4")
		for query, want := range map[string]string{
			"CAFE": "de", "cafe\u0301": "de", "strasse": "de", "天気": "ja", "ПРИВЕТ": "ru", "ab-1234": "code", "O’Brien": "code",
			`"brien" AND (NOT x*) | !y & z:* \`: "code", "?!": "",
		} {
			s.finds(query, "", want)
		}
		s.search("part", "").Has("outputs.results.0.text", `"Part AB-1234 of O'Brien\u0000 at 50%"`)
	})
}

func TestADocumentIsReplacedAndRemovedWhole(t *testing.T) {
	onBothDatabases(t, func(_ *testing.T, s shelf) {
		s.store("id: 7, title: Menu, text: Green tea is hot. Black tea is strong. Lemon cake is sweet., chunk_size: 24, chunk_overlap: 0").Has("outputs.chunks", "3")
		s.finds("tea", "", "7 7").Has("outputs.sources.#", "1")
		s.finds("cake", "", "7").Has("outputs.results.0.chunk", "2").Has("outputs.results.0.title", `"Menu"`)
		s.store(`id: "7", text: Only coffee now.`).Has("outputs", `{"stored":1,"replaced":1,"chunks":1}`)
		s.finds("cake tea menu", "", "")
		s.finds("coffee", "", "7")
		s.run("delete", "id: 7", "deleted").Has("outputs.deleted", "true")
		s.run("delete", "id: 7", "deleted").Has("outputs.deleted", "false")
		s.finds("coffee", "", "")
	})
}

func TestVectorsFindWhatWordsDoNot(t *testing.T) {
	onBothDatabases(t, func(_ *testing.T, s shelf) {
		s.store(handbook + ", collection: plain")
		s.finds("puppy", "collection: plain", "")
		s.store(handbook + ", model: openai/small")
		s.store("id: late, text: Puppy food is on sale.")
		s.finds("reimbursement", "", "refunds").Has("outputs.results.0.similarity", "0.408248")
		s.Get("/api/v1/usage").Has("models.0.name", `"openai/small"`).Has("total.calls", "2")
		s.finds("reimbursement", "min_similarity: 0.5", "")
		s.finds("puppy", "", "pets late")
		s.finds("dog", "", "pets").Has("outputs.results.0.score", "1.0")
	})
}

func TestManyDocumentsKeepTheirOwnVectors(t *testing.T) {
	onBothDatabases(t, func(_ *testing.T, s shelf) {
		var rows strings.Builder
		for i := range 520 {
			fmt.Fprintf(&rows, "{id: %d, text: row}, ", i)
		}
		s.store("model: small, documents: ["+rows.String()+"{id: last, text: car}]").Has("outputs.stored", "521")
		s.finds("automobile", "", "last")
	})
}

func TestOneFaultyDocumentStoresNone(t *testing.T) {
	onBothDatabases(t, func(t *testing.T, s shelf) {
		for second, want := range map[string]string{
			"{text: b}":           "The id of item 2 of documents is missing.",
			"{id: [b], text: b}":  "must be a text or a number",
			"{id: a, text: b}":    `The id "a" is that of item 2 of documents, and also of item 1.`,
			"{id: b, content: b}": `The document "b" has no text.`,
			"b":                   "An object with an id and a text is needed as item 2",
			"{id: b, text: b, title: " + strings.Repeat("x", 1001) + "}": "limit of 1000 characters",
			"{id: b, text: " + strings.Repeat("x", 200_100) + "}":        "limit of 10000 passages",
		} {
			if got := s.store("chunk_size: 20, documents: [{id: a, text: tea}, " + second + "]").String("error.message"); !strings.Contains(got, want) {
				t.Errorf("got %q, want %q", got, want)
			}
		}
		s.store("id: a, text: tea, chunk_size: 20, chunk_overlap: 11").Has("error.code", `"invalid_parameter"`)
		s.finds("tea", "", "")
	})
}

func TestASecretIsNeitherStoredNorEmbedded(t *testing.T) {
	onBothDatabases(t, func(t *testing.T, s shelf) {
		s.Do("PUT /api/v1/secrets/TOKEN", `{"value": "hunter22"}`).Is(http.StatusOK)
		s.store(`id: a, model: small, text: "The token is ${{ secrets.TOKEN }}"`)
		if got := fmt.Sprint(s.mock.Embedded()); got != "[The token is <secret>]" {
			t.Error(got)
		}
		s.finds("token", "", "a").Has("outputs.results.0.text", `"The token is <secret>"`)
	})
}

func TestAnAgentSearchesOnlyTheCollectionThatItIsGiven(t *testing.T) {
	onBothDatabases(t, func(t *testing.T, s shelf) {
		s.store(handbook + ", collection: handbook")
		s.mock.Script(modeltest.Use("look_up", `{"query": "dogs"}`))
		s.mock.Respond(modeltest.Parrot)
		s.Publish(`
id: helper
nodes: {agent: {type: agent, config: {message: "Dogs?"}}, look_up: {type: documents_search, config: {collection: handbook}}}
edges: [look_up.tool -> agent.tool]
outputs: {text: agent.text}`)
		s.Run("helper", "{}").Has("outputs.text", value.JSON("The tool said: [1] pets\nYour dog is welcome in the shop."))
		if got := fmt.Sprint(s.mock.Requests()[0].Tools[0].Schema.Object("properties").Keys()); got != "[query]" {
			t.Errorf("the model may set %s", got)
		}
	})
}
