package v1_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/weirflow/weir/internal/testkit"
	"github.com/weirflow/weir/internal/testkit/servertest"
	"github.com/weirflow/weir/value"
)

func TestOnlyPublishingChangesWhatRuns(t *testing.T) {
	testkit.Covers(t, "H29")
	testkit.OnBothDatabases(t, func(t *testing.T, db string) {
		s := serverOn(t, db)
		s.Publish("id: w\nnodes: {say: {type: text_output, config: {text: first}}}\noutputs: {text: say.text}")
		const at = "/api/v1/workflows/w"
		stored := s.Get(at).Has("published_version", "1").Has("has_draft", "false")
		save := func(revision, old, edit string) *servertest.Reply {
			return s.Do("PUT "+at+"/draft", `{"revision": `+revision+`, "document": `+strings.ReplaceAll(value.JSON(stored.At("document")), old, edit)+`}`)
		}
		says := func(draft, want string) {
			t.Helper()
			s.Do("POST "+at+"/runs", `{"wait": true, "draft": `+draft+`}`).Has("outputs.text", `"`+want+`"`)
		}
		broken := save(stored.String("revision"), "text_output", "no_such_type").Is(http.StatusOK).Has("has_draft", "true")
		s.Do("POST "+at+"/publish", nil).Refused(http.StatusUnprocessableEntity, "VALIDATION_FAILED").Has("details.0.code", `"R9_NODE_TYPE_UNKNOWN"`)
		save(stored.String("revision"), "first", "stale").Is(http.StatusConflict)
		save(broken.String("revision"), "first", "second").Is(http.StatusOK)
		says("false", "first")
		says("true", "second")

		s.Do("POST "+at+"/publish", `{"revision": `+broken.String("revision")+`}`).Is(http.StatusConflict)
		s.Do("POST "+at+"/publish", `{"note": "Say more"}`).Has("published_version", "2").Has("has_draft", "false")
		says("false", "second")
		s.Get(at+"/versions").Has("items.#", "2").Has("items.0.note", `"Say more"`)
		s.Get(at+"/versions/1").Has("document", value.JSON(stored.At("document")))
		s.Do("POST "+at+"/versions/1/restore", nil).Has("has_draft", "true")
		says("true", "first")
		says("false", "second")

		s.Do("POST "+at+"/unpublish", nil).Is(http.StatusOK)
		s.Run("w", "{}").Is(http.StatusConflict)
		s.Do("POST "+at+"/publish", nil).Has("published_version", "3")
	})
}
