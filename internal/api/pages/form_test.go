package pages_test

import (
	"encoding/csv"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/weirflow/weir/internal/local"
	"github.com/weirflow/weir/internal/server"
	"github.com/weirflow/weir/internal/service"
	"github.com/weirflow/weir/internal/testkit"
	"github.com/weirflow/weir/internal/testkit/servertest"
	"github.com/weirflow/weir/internal/testkit/smtptest"
	"github.com/weirflow/weir/value"
)

const (
	leaveEntries = "/api/v1/forms/leave/entries"
	leaveForm    = `
id: declares
nodes: {find: {type: entry_query}}
forms:
  leave:
    name: Leave <b>
    public: true
    %s
    fields:
      name: {title: Name, required: true}
      days: {type: integer, title: Days, minimum: 1, default: 1}
      kind: {enum: [paid, unpaid]}
      status: {internal: true, default: new}`
)

var hidden = regexp.MustCompile(`name="(key|layout)" value="(\w+)"`)

// filledIn opens the page, and returns what a browser would send.
func filledIn(c *servertest.Client, answers ...string) string {
	sent := url.Values{}
	for _, match := range hidden.FindAllStringSubmatch(c.As("").Get("/f/leave").Text, -1) {
		sent.Set(match[1], match[2])
	}
	for i, answer := range answers {
		sent.Set(fmt.Sprint("f", i), answer)
	}
	return sent.Encode()
}

func submit(c *servertest.Client, body string) *servertest.Reply {
	return c.As("").With("Content-Type", "application/x-www-form-urlencoded").Do("POST /f/leave", body)
}

func holds(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is not in %s", part, text)
		}
	}
}

func TestAVisitorSubmitsAPublicForm(t *testing.T) {
	testkit.Covers(t, "DUR-14")
	testkit.OnBothDatabases(t, func(t *testing.T, db string) {
		s := servertest.Start(t, servertest.Options{Config: server.Config{DB: db}})
		s.Publish(fmt.Sprintf(leaveForm, "submissions_per_day: 2"))
		page := s.As("").Get("/f/leave").Text
		if holds(t, page, "Leave &lt;b&gt;"); strings.Contains(page, "status") {
			t.Error("the page shows an internal field")
		}
		holds(t, submit(s.Client, filledIn(s.Client, `"><script>`, "0")).Is(http.StatusBadRequest).Text, "Days must be at least 1.", `value="&#34;&gt;&lt;script&gt;"`)

		twice := filledIn(s.Client, "Ada\x00", "", "1", "approved")
		for range 2 {
			submit(s.Client, twice)
		}
		s.Get(leaveEntries).Has("total", "1").Has("items.0.values", `{"name":"Ada\u0000","kind":"unpaid","status":"new"}`)
		submit(s.Client, strings.Replace(twice, "Ada", "Bo", 1))
		holds(t, submit(s.Client, filledIn(s.Client, "Cy")).Is(http.StatusTooManyRequests).Text, "in a day", `value="Cy"`)

		stale := filledIn(s.Client, "Di", "1", "0")
		s.Publish(strings.Replace(fmt.Sprintf(leaveForm, ""), "[paid, unpaid]", "[unpaid, paid]", 1))
		holds(t, submit(s.Client, stale).Is(http.StatusConflict).Text, "has changed")
		s.Get(leaveEntries).Has("total", "2")

		s.Publish(strings.Replace(fmt.Sprintf(leaveForm, ""), "public: true", "", 1))
		if closed, absent := submit(s.Client, stale).Is(http.StatusNotFound), s.As("").Do("GET /f/none", nil).Is(http.StatusNotFound); closed.Text != absent.Text {
			t.Error("a closed form can be told from none")
		}
	})
}

func TestOneAddressCannotFloodAForm(t *testing.T) {
	s := servertest.Start(t, servertest.Options{})
	s.Publish(fmt.Sprintf(leaveForm, ""))
	for range 20 {
		submit(s.Client, filledIn(s.Client, "Ada"))
	}
	submit(s.Client, filledIn(s.Client, "Ada")).Is(http.StatusTooManyRequests)
	s.Get(leaveEntries).Has("total", "20")
}

func TestAFormDeliversUnlessAWorkflowManagesThat(t *testing.T) {
	testkit.OnBothDatabases(t, func(t *testing.T, db string) {
		site, post := servertest.NewSite(t), smtptest.Start(t, smtptest.Options{})
		var fed atomic.Value
		site.Before("/feed", func(w http.ResponseWriter, r *http.Request) {
			body, _ := io.ReadAll(r.Body)
			if fed.Store(string(body)); site.Calls("/feed") == 1 {
				w.WriteHeader(http.StatusServiceUnavailable)
			}
		})
		s := servertest.Start(t, servertest.Options{Config: server.Config{DB: db}, Options: local.Options{SMTP: post.Settings()}})
		s.Publish(site.In(fmt.Sprintf(leaveForm, "feed: SITE/feed\n    notify: hr@example.com")))
		s.Do("POST "+leaveEntries, `{"values": {"name": "Not submitted"}}`).Is(http.StatusCreated)
		submit(s.Client, filledIn(s.Client, "Ada\r\nBcc: x@example.com\r\nstatus: approved", "3"))
		site.Await("/feed", 2)
		mail := post.Await(t, 1)[0]
		holds(t, fed.Load().(string), `"form":{"id":"leave"`, `"days":3`)
		if holds(t, mail.Text, "    status: approved", "Days: 3"); len(mail.Recipients) != 1 || mail.Subject != "New entry: Leave <b>" {
			t.Errorf("got %+v", mail)
		}

		s.Publish(`
id: screened
nodes:
  start: {type: form_trigger, config: {form_source: leave}}
  long: {type: entry_condition, config: {conditions: [{field: days, operator: greater_than, value: 5}]}}
  feed: {type: form_feed}
edges: [start.trigger -> long.trigger, long.True -> feed.trigger]`)
		s.Get("/api/v1/forms/leave").Has("feed_managers", `["screened"]`).Has("notification_managers", "[]")
		for _, days := range []string{"1", "9"} {
			submit(s.Client, filledIn(s.Client, "Bo", days))
			s.Await(s.Get("/api/v1/runs?workflow=screened").String("items.0.id"), "completed")
		}
		post.Await(t, 3)
		site.Called("/feed", 3)
		s.Get("/api/v1/runs?workflow=.feed").Has("items.#", "1")

		s.Do("POST /api/v1/workflows/screened/unpublish", "{}").Is(http.StatusOK)
		submit(s.Client, filledIn(s.Client, "Cy", "1"))
		site.Await("/feed", 4)
	})
}

func TestEntriesAreSearchedPagedAndExportedAsText(t *testing.T) {
	testkit.Covers(t, "DUR-14")
	testkit.OnBothDatabases(t, func(t *testing.T, db string) {
		s := servertest.Start(t, servertest.Options{Config: server.Config{DB: db}})
		form := `{"schema": {"properties": {"name": {"type": "string"}, "n": {"type": "number"}, "tags": {"type": "array"}, "old": {}}}}`
		s.Do("PUT /api/v1/forms/leave", form).Is(http.StatusOK)
		for _, values := range []string{
			`{"name": "=HYPERLINK(\"x\")", "n": -5, "old": "kept"}`, `{"name": "ÄRGER 100%", "tags": ["a", "b"]}`, `{"name": " @a,\n\"b\"", "n": 9007199254740993, "tags": ["-1"]}`,
		} {
			s.Do("POST "+leaveEntries, `{"values": `+values+`}`).Is(http.StatusCreated)
		}
		s.Do("PUT /api/v1/forms/leave", strings.Replace(form, `, "old": {}`, "", 1)).Is(http.StatusOK)
		for term, want := range map[string]string{"ärger": "1", "%": "1", "_": "0", "name": "0", "A": "3"} {
			s.Get(leaveEntries+"?search="+url.QueryEscape(term)).Has("total", want)
		}
		first := s.Get(leaveEntries+"?limit=2").Has("items.#", "2").Has("total", "3")
		s.Get(leaveEntries+"?before="+first.String("next")).Has("items.#", "1").Has("items.0.values.n", "-5")

		text, marked := strings.CutPrefix(s.Get(leaveEntries+".csv").Text, "\uFEFF")
		rows, err := csv.NewReader(strings.NewReader(text)).ReadAll()
		var cells []any
		for _, row := range rows {
			cells = append(cells, strings.Join(row[3:], "|"))
		}
		const want = `["name|n|tags|old","'=HYPERLINK(\"x\")|-5||kept","ÄRGER 100%||a, b|","' @a,\n\"b\"|9007199254740993|'-1|"]`
		if got := value.JSON(cells); got != want || err != nil || !marked {
			t.Errorf("got %s, %v", got, err)
		}
	})
}

func TestFormsAreChangedOnlyOnPurpose(t *testing.T) {
	testkit.OnBothDatabases(t, func(t *testing.T, db string) {
		s := servertest.Start(t, servertest.Options{Config: server.Config{DB: db}})
		declared := fmt.Sprintf(leaveForm, "feed: https://example.com/secret")
		publisher := s.Holding(service.ViewWorkflows, service.CreateWorkflows, service.EditWorkflows, service.PublishWorkflows)
		holds(t, publisher.Do("POST /api/v1/import", value.ObjectOf("files", []any{value.ObjectOf("name", "w.yaml", "text", declared)})).Text, "administer forms")
		s.Publish(declared)
		if shown := publisher.Get("/api/v1/forms").Has("items.#", "1"); strings.Contains(shown.Text, "secret") {
			t.Error(shown.Text)
		}
		publisher.Do("GET "+leaveEntries, nil).Is(http.StatusForbidden)

		version := s.Get("/api/v1/forms/leave").String("version")
		edit := func(replaces string) *servertest.Reply {
			return s.Do("PUT /api/v1/forms/leave", `{"name": "Edited", "schema": {"properties": {"a": {}}}, "replaces": "`+replaces+`"}`)
		}
		edit("").Refused(http.StatusConflict, "FORM_EXISTS")
		edit(version).Is(http.StatusOK)
		edit(version).Refused(http.StatusConflict, "FORM_CHANGED")
		publisher.Publish(declared + "\ndescription: The form is as it was.")
		s.Get("/api/v1/forms/leave").Has("name", `"Edited"`)

		s.Do("POST "+leaveEntries, `{"values": {"a": 1}}`).Is(http.StatusCreated)
		s.Do("DELETE /api/v1/forms/leave", nil).Refused(http.StatusConflict, "FORM_HAS_ENTRIES")
		s.Do("DELETE /api/v1/forms/leave?with_entries=true", nil).Is(http.StatusNoContent)
		edit("").Has("entries", "0")
	})
}
