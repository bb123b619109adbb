package flowdrop_test

import (
	"fmt"
	"log/slog"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/weirflow/weir/internal/local"
	"github.com/weirflow/weir/internal/store"
	"github.com/weirflow/weir/internal/testkit"
	"github.com/weirflow/weir/internal/testkit/servertest"
	"github.com/weirflow/weir/value"
)

const (
	fd        = "/api/flowdrop"
	signals   = "/flowdrop/api/pipelines/"
	snapshots = "/api/flowdrop-runtime/snapshots"
)

func serve(t *testing.T, workflows ...string) *servertest.Server {
	t.Helper()
	s := servertest.Start(t, servertest.Options{})
	if workflows != nil {
		s.Publish(workflows...)
	}
	return s
}

var blanks = strings.NewReplacer("\n", "", "\t", "",
	"<time>", `"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\+00:00"`, "<int>", `\d+`, "<text>", `"(?:[^"\\]|\\.)+"`)

// like checks a value against compact JSON, key by key and in order. The JSON
// may be broken into lines, and may hold <time>, <int> and <text>.
func like(t *testing.T, v any, format string, args ...any) {
	t.Helper()
	want := fmt.Sprintf(format, args...)
	if got := value.JSON(v); !regexp.MustCompile("^" + blanks.Replace(regexp.QuoteMeta(want)) + "$").MatchString(got) {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func hasKeys(t *testing.T, v any, want string) {
	t.Helper()
	object, _ := v.(*value.Object)
	if got := strings.Join(object.Keys(), " "); got != want {
		t.Errorf("got the keys %q, want %q", got, want)
	}
}

// lists checks one member of each row of a list.
func lists(t *testing.T, rows any, key, want string) {
	t.Helper()
	list, isList := rows.([]any)
	members := make([]string, len(list))
	for i, row := range list {
		members[i] = value.Text(row.(*value.Object).Get(key))
	}
	if got := strings.Join(members, " "); got != want || !isList {
		t.Errorf("each %s: got %q, want %q, in %.500s", key, got, want, value.JSON(rows))
	}
}

// launch waits until the run ends or has to wait, and returns its id.
func launch(c *servertest.Client, workflowID, inputs string) string {
	c.T.Helper()
	return c.Do("POST "+fd+"/workflow/"+workflowID+"/run?wait=1", `{"inputs": `+inputs+`}`).Has("success", "true").String("data.pipelineId")
}

// pending returns the id of the question that a run waits on.
func pending(c *servertest.Client, runID string) string {
	c.T.Helper()
	return c.Until(fd+"/pipeline/"+runID+"/status", "data.pendingInterrupt.status", `"pending"`).String("data.pendingInterrupt.id")
}

func TestEveryDoorHasTheSameGateForBodies(t *testing.T) {
	t.Parallel()
	testkit.Covers(t, "STORE-1", "API-1", "API-7")
	s := serve(t, "id: w\nnodes: {show: {type: text_output}}")
	nested := func(levels int) string {
		return `{"name": "Deep", "metadata": {"deep": ` + strings.Repeat("[", levels-2) + strings.Repeat("]", levels-2) + `}}`
	}
	largest := `{"name": "Large"}`
	largest += strings.Repeat(" ", 8<<20-len(largest))
	faults := map[string]string{
		`{"name": `: "INVALID_JSON", " ": "INVALID_JSON", nested(64): "BODY_TOO_DEEP", largest + " ": "BODY_TOO_LARGE",
		"null": "BODY_NOT_AN_OBJECT", "7": "BODY_NOT_AN_OBJECT", `"text"`: "BODY_NOT_AN_OBJECT", "[1]": "BODY_NOT_AN_OBJECT",
		"true": "BODY_NOT_AN_OBJECT", strings.Repeat(`{"a":`, 64) + "1" + strings.Repeat("}", 64): "BODY_TOO_DEEP",
	}
	for call, needsBody := range map[string]bool{
		"POST " + fd + "/workflows": true, "PUT " + fd + "/workflows/w": true, "POST " + snapshots: true,
		"POST " + fd + "/interrupts/none": true, "POST " + fd + "/interrupts/none/callback": true,
		"POST " + fd + "/interrupts/none/cancel": false, "POST " + fd + "/workflow/none/run": false,
		"POST " + fd + "/playground/sessions/none/messages": true, "POST " + fd + "/session/none/turn": false, "POST " + fd + "/sessions/none/turn": false,
		"POST " + fd + "/workflows/none/playground/sessions": false, "POST " + fd + "/sessions/none/stop": false, "POST " + fd + "/sessions/none/reset": false,
		"POST " + fd + "/workflows/none/chat/messages": true,
		"POST " + signals + "none/cancel":              false, "POST " + signals + "none/pause": false, "POST " + signals + "none/resume": false,
	} {
		for body, code := range faults {
			s.Do(call, body).Refused(http.StatusBadRequest, code)
		}
		if reply := s.Do(call, nil); needsBody {
			reply.Refused(http.StatusBadRequest, "BODY_EMPTY")
		} else {
			reply.Is(http.StatusNotFound)
		}
	}
	s.Do("POST "+fd+"/workflows", largest).Is(http.StatusCreated)
	s.Do("PUT "+fd+"/workflows/w", nested(63)).Is(http.StatusOK)
	s.Do(create, `{"name": "Objects", "metadata": `+strings.Repeat(`{"a":`, 62)+"1"+strings.Repeat("}", 63)).Is(http.StatusCreated)
	run := launch(s.Client, "w", "{}")
	s.Restart() // Storage wraps the document in further levels.
	s.Get(fd+"/pipeline/"+run).Has("data.name", `"Deep"`).Has("data.status", `"completed"`)
}

func TestEveryRefusalHasACode(t *testing.T) {
	t.Parallel()
	testkit.Covers(t, "API-8")
	s := serve(t)
	powerless, wildcard, refusals := s.Holding(), regexp.MustCompile(`\{[^}]*\}`), map[int]int{}
	for _, route := range s.Router.Routes() {
		if !strings.Contains(route.Path, "flowdrop") {
			continue
		}
		for _, caller := range []*servertest.Client{s.As(""), powerless, s.Client} {
			for _, body := range []string{"{", "{}", `{"name": "None", "value": 1}`} {
				if reply := caller.Do(route.Method+" "+wildcard.ReplaceAllString(route.Path, "none"), body); reply.Status >= http.StatusBadRequest {
					refusals[reply.Status]++
					if reply.String("error") == "" || !regexp.MustCompile(`^[A-Z_]+$`).MatchString(reply.String("error_code")) {
						t.Errorf("%s %s: %s", route.Method, route.Path, reply.Text)
					}
				}
			}
		}
	}
	if len(refusals) != 5 || min(refusals[400], refusals[401], refusals[403], refusals[404], refusals[422]) == 0 {
		t.Errorf("the statuses were %v", refusals)
	}
}

type sharedLog struct {
	sync.Mutex
	text strings.Builder
}

func (l *sharedLog) Write(line []byte) (int, error) {
	l.Lock()
	defer l.Unlock()
	return l.text.Write(line)
}

func (l *sharedLog) has(pattern string) bool {
	l.Lock()
	defer l.Unlock()
	return regexp.MustCompile(pattern).MatchString(l.text.String())
}

func TestAFaultIsLoggedAndNotShown(t *testing.T) {
	t.Parallel()
	testkit.Covers(t, "API-7", "META-3")
	log := &sharedLog{}
	s := servertest.Start(t, servertest.Options{Options: local.Options{Log: slog.New(slog.NewTextHandler(log, nil))}})
	for _, c := range []struct{ kind, member, path, message string }{
		{"category", "weight", "/categories", "Failed to fetch categories"},
		{"shape", "widens_to", "/nodes", "The server could not do that. Its log says why."},
	} {
		s.Get(fd + c.path)
		if err := s.Store.Write(t.Context(), func(tx *store.Tx) error {
			return tx.PutDocument(store.Kind(c.kind), "damaged", value.ObjectOf("id", "damaged", c.member, "damage"))
		}); err != nil {
			t.Fatal(err)
		}
		s.Restart()
		like(t, s.Do("GET "+fd+c.path, nil).Is(http.StatusInternalServerError).Body,
			`{"success":false,"error":%s,"error_code":"INTERNAL_ERROR"}`, strconv.Quote(c.message))
		if !log.has(`level=ERROR .*` + c.path + `.*` + c.member) {
			t.Errorf("the log does not say what was wrong with %q", c.member)
		}
	}
}
