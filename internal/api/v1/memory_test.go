package v1_test

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/weirflow/weir/internal/testkit"
	"github.com/weirflow/weir/internal/testkit/servertest"
	"github.com/weirflow/weir/value"
)

func memoryAt(scope, scopeID, key string) string {
	return "/api/v1/memory/entry?" + url.Values{"scope": {scope}, "scope_id": {scopeID}, "key": {key}}.Encode()
}

func TestEditingWhatAWorkflowRemembers(t *testing.T) {
	testkit.OnBothDatabases(t, func(t *testing.T, db string) {
		s := serverOn(t, db)
		s.Publish("id: w\nnodes: {read: {type: memory_read, config: {key: Ä/50%, scope: workflow}}}\noutputs: {value: read.value}")
		const exact = `{"z":9007199254740993,"a":"\u0000"}`
		entry := memoryAt("workflow", "w", "Ä/50%")
		first := s.Do("PUT "+entry, `{"value": `+exact+`, "replaces": ""}`).Is(http.StatusOK).Has("value", exact).String("version")
		s.Run("w", "{}").Has("outputs.value", exact)
		s.Do("PUT "+entry, `{"value": 1, "replaces": ""}`).Refused(http.StatusConflict, "MEMORY_CHANGED")
		second := s.Do("PUT "+entry, value.ObjectOf("value", nil, "replaces", first)).Is(http.StatusOK).String("version")
		s.Do("PUT "+entry, value.ObjectOf("value", 3, "replaces", first)).Refused(http.StatusConflict, "MEMORY_CHANGED")
		s.Do("DELETE "+entry+"&version="+first, nil).Refused(http.StatusConflict, "MEMORY_CHANGED")

		s.Do("PUT "+memoryAt("global", "", "Long"), value.ObjectOf("value", strings.Repeat("ä", 300))).Has("size", "602").Has("preview", value.JSON(`"`+strings.Repeat("ä", 99)))
		for query, want := range map[string]string{"": "2", "scope=global": "1", "scope_id=w": "1", "search=lONG": "1", "search=%25": "1", "search=%C3%84": "1", "search=_": "0"} {
			s.Get("/api/v1/memory?"+query).Has("total", want)
		}
		s.Get("/api/v1/memory?limit=1&offset=1").Has("items.0.key", `"Ä/50%"`).Has("items.0.value", "null")

		s.Do("DELETE "+entry+"&version="+second, nil).Is(http.StatusNoContent)
		s.Do("DELETE "+entry, nil).Refused(http.StatusNotFound, "MEMORY_NOT_FOUND")
		s.Get("/api/v1/audit").Has("items.0.action", `"memory.delete"`)
		s.User("vic", "viewer").Do("PUT "+entry, `{"value": 1}`).Is(http.StatusForbidden)
		for _, bad := range []string{memoryAt("user", "", "k"), memoryAt("global", "", strings.Repeat("k", 513)), memoryAt("global", "", "a\x00")} {
			s.Do("PUT "+bad, `{"value": 1}`).Refused(http.StatusBadRequest, "INVALID_MEMORY")
		}
	})
}

func TestAnExpiredValueIsGoneAndIsClearedAway(t *testing.T) {
	testkit.OnBothDatabases(t, func(t *testing.T, db string) {
		s := serverOn(t, db)
		put := func(key string, life time.Duration) *servertest.Reply {
			return s.Do("PUT "+memoryAt("global", "", key), value.ObjectOf("value", "value of "+key, "replaces", "", "expires_at", time.Now().Add(life)))
		}
		put("past", -time.Second).Refused(http.StatusBadRequest, "INVALID_MEMORY")
		put("brief", 2*time.Second).Is(http.StatusOK)
		put("again", 2*time.Second).Is(http.StatusOK)
		s.Until("/api/v1/memory", "total", "0")
		s.Do("GET "+memoryAt("global", "", "brief"), nil).Is(http.StatusNotFound)
		if put("again", time.Hour).Is(http.StatusOK); strings.Contains(s.Stored(), "value of brief") {
			t.Error("the expired value is still stored")
		}
	})
}

func TestAppendsThatRaceAreAllKept(t *testing.T) {
	testkit.OnBothDatabases(t, func(t *testing.T, db string) {
		testkit.Covers(t, "MEM-12", "DUR-2")
		s := serverOn(t, db)
		for _, strategy := range []string{"stategraph", "synchronous"} {
			s.Publish(fmt.Sprintf("id: %s\nstrategy: %[1]s\ninputs: {text: add.content}\noutputs: {count: add.count}\n"+
				"nodes: {add: {type: conversation_buffer, config: {role: user, scope: workflow}}}", strategy))
			racers := make([]func(), 16)
			for i := range racers {
				racers[i] = func() {
					run := s.Run(strategy, fmt.Sprintf(`{"text": "turn %d"}`, i)).Has("status", `"completed"`)
					s.Get("/api/v1/runs/"+run.String("id")).Has("inputs.text", fmt.Sprintf(`"turn %d"`, i))
				}
			}
			servertest.Together(racers...)
			s.Get(memoryAt("workflow", strategy, "chat_history")).Has("value.#", "16")
		}
	})
}

func TestARunsOwnMemoryOutlivesARestartAndEndsWithIt(t *testing.T) {
	testkit.OnBothDatabases(t, func(t *testing.T, db string) {
		s := serverOn(t, db)
		s.Publish(`
id: w
nodes:
  write: {type: memory_write, config: {key: k, scope: pipeline, value: kept}}
  ask: {type: confirmation, config: {message: Go on?}}
  read: {type: memory_read, config: {key: k, scope: pipeline}}
edges: [write.trigger -> ask.trigger, ask.trigger -> read.trigger]
outputs: {value: read.value}`)
		run := s.Run("w", "{}").Is(http.StatusAccepted).String("id")
		s.Restart()
		s.Get("/api/v1/memory").Has("items.0.scope_id", value.JSON(run))
		s.Do("POST /api/v1/questions/"+s.Get("/api/v1/questions").String("items.0.id")+"/answer", `{"value": true}`).Is(http.StatusOK)
		s.Await(run, "completed").Has("outputs.value", `"kept"`)
		s.Get("/api/v1/memory").Has("total", "0")
	})
}
