package hooks_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/weirflow/weir/internal/api"
	"github.com/weirflow/weir/internal/testkit"
	"github.com/weirflow/weir/internal/testkit/servertest"
	"github.com/weirflow/weir/value"
)

const form = "application/x-www-form-urlencoded"

func TestABodyIsReadByItsType(t *testing.T) {
	testkit.Covers(t, "H7", "H26")
	t.Parallel()
	s := start(t)
	hook := publish(s, echo(""))
	for _, c := range []struct{ contentType, sent, want string }{
		{"application/json", `[1, {"b":1.5}]`, `[1,{"b":1.5}]`},
		{"Application/CloudEvents+JSON; charset=UTF-8", "\ufeff{\"a\":\"ä\"}\r\n", `{"a":"ä"}`},
		{"application/json; charset=ISO-8859-15", "{\"a\":\"\xa4\"}", `{"a":"€"}`},
		{"application/json", "", `null`},
		{"text/plain; charset=ISO-8859-15", "\xa4", `"€"`},
		{"text/plain", "ääö", `"ääö"`},
		{"", "ääö\x00", `"ääö\u0000"`},
		{"application/xml", "<a>1</a>", `"<a>1</a>"`},
		{form, "t=a+b&tag=x&tag=y", `{"t":"a b","tag":["x","y"]}`},
		{form, "z=1;2&&a&10=&a=%C3%A4&a=3", `{"z":"1;2","a":["","ä","3"],"10":""}`},
		{form + "; charset=ISO-8859-15", "price=%A4", `{"price":"€"}`},
		{form, `{"as": "curl -d sends it"}`, `{"as":"curl -d sends it"}`},
		{"text/plain", `{{ run.id }} ${{ secrets.KEY }}`, `"{{ run.id }} ${{ secrets.KEY }}"`},
	} {
		sender(s, "Content-Type", c.contentType).Do("POST "+hook, c.sent).Is(http.StatusOK).Has("outputs.body", c.want)
	}
	sender(s, "X-Event-Kind", "push").Do("GET "+hook+"?z=a+b&tag=x&tag=y", nil).Is(http.StatusOK).
		Has("outputs.query", `{"z":"a b","tag":["x","y"]}`).Has("outputs.headers.x-event-kind", `"push"`)

	sender(s).Do("PUT "+publish(s, echo("body_as: text")), `{ "a":1 }`).Has("outputs.body", `"{ \"a\":1 }"`)
	holds(s, sender(s).Do("PUT "+publish(s, echo("body_as: file")), `{}`), "outputs.body", `{}`)
}

// holds checks the bytes of the file at a path of a reply.
func holds(s *servertest.Server, reply *servertest.Reply, path, want string) {
	s.T.Helper()
	if got := s.Get("/api/v1/files/" + reply.String(path+".file_id")).Text; got != want {
		s.T.Errorf("%s holds %q, want %q", path, got, want)
	}
}

func TestABodyThatIsNoTextIsKeptAsAFile(t *testing.T) {
	testkit.Covers(t, "H7")
	t.Parallel()
	s := start(t)
	hook := publish(s, echo(""))
	for _, c := range []struct{ contentType, sent, path, want string }{
		{"text/plain", "\xa4\xff", "outputs.body", "\xa4\xff"},
		{"text/plain; charset=nothing", "a", "outputs.body", "a"},
		{form, "a=%FF", "outputs.body.a", "\xff"},
	} {
		holds(s, sender(s, "Content-Type", c.contentType).Do("POST "+hook, c.sent), c.path, c.want)
	}
}

func TestARespondNodeSendsAFileAndASenderCannotNameOne(t *testing.T) {
	t.Parallel()
	s := start(t)
	hook := publish(s, `{id: back, nodes: {hook: {type: webhook_trigger}, answer: {type: respond}}, edges: [hook.body -> answer.body]}`)
	reply := sender(s, "Content-Type", "image/png").Do("POST "+hook, "\x89PNG").Is(http.StatusOK)
	if reply.Text != "\x89PNG" || reply.Header.Get("Content-Type") != "image/png" {
		t.Errorf("the response is %q, with %v", reply.Text, reply.Header)
	}
	private := s.Do("POST /api/v1/files", "private").Is(http.StatusCreated)
	sender(s).Do("POST "+hook, private.Text).Refused(http.StatusForbidden, "FILE_FORBIDDEN")
}

func TestARefusedRequestStoresNoFile(t *testing.T) {
	t.Parallel()
	s := start(t)
	hook := publish(s, echo("body_as: file, per_minute: 1"))
	sender(s).Do("POST "+hook, "the first body").Is(http.StatusOK)
	sender(s).Do("POST "+hook, "the second body").Is(http.StatusTooManyRequests)
	if stored := s.Stored(); !strings.Contains(stored, "the first body") || strings.Contains(stored, "the second body") {
		t.Error("the store must have the first body alone")
	}
}

func TestAnUploadKeepsItsBytesAndItsName(t *testing.T) {
	testkit.Covers(t, "H27")
	t.Parallel()
	s := start(t)
	var every []byte
	for b := range 256 {
		every = append(every, byte(b))
	}
	part := func(disposition, text string) string {
		return "--b\r\nContent-Disposition: form-data; " + disposition + "\r\n\r\n" + text + "\r\n"
	}
	body := part(`name="tag"`, "x") + part(`name="upload"; filename="größe.bin"`+"\r\nContent-Type: application/x-thing", string(every)) +
		part(`name="tag"`+"\r\nContent-Type: text/plain; charset=ISO-8859-15", "\xa4")
	hook, uploader := publish(s, echo("")), sender(s, "Content-Type", "multipart/form-data; boundary=b")
	reply := uploader.Do("POST "+hook, body+"--b--\r\n").Is(http.StatusOK).Has("outputs.body.tag", `["x","€"]`).
		Has("outputs.body.upload.name", `"größe.bin"`).Has("outputs.body.upload.media_type", `"application/x-thing"`).Has("outputs.body.upload.size", "256")
	holds(s, reply, "outputs.body.upload", string(every))
	for _, cut := range []string{body, body[:len(body)/2], "no parts"} {
		uploader.Do("POST "+hook, cut).Refused(http.StatusBadRequest, "HOOK_MALFORMED")
	}
	hasRuns(s, "1")
}

func TestWhatCannotBeReadIsRefusedWithItsCause(t *testing.T) {
	t.Parallel()
	s := start(t)
	hook := publish(s, echo(""))
	for _, c := range []struct{ contentType, query, sent, cause string }{
		{"application/json", "", `{"a":`, "claims to be JSON"},
		{"application/json", "", strings.Repeat("[", 100_000), "claims to be JSON"},
		{form, "", "off=100%", "%25"},
		{form, "", "%FF=1", "is not UTF-8"},
		{form, "", strings.Repeat("a=1&", 10_001), "more than 10000 fields"},
		{form, "", strings.Repeat("a=%FF&", 101), "more than 100 files"},
		{"multipart/form-data", "", "a", "boundary"},
		{"text/plain", "?a=%zz", "a", "The query"},
	} {
		reply := sender(s, "Content-Type", c.contentType).Do("POST "+hook+c.query, c.sent).Refused(http.StatusBadRequest, "HOOK_MALFORMED")
		if !strings.Contains(reply.Text, c.cause) {
			t.Errorf("%s does not say %q", reply.Text, c.cause)
		}
	}
	for _, path := range []string{hook, "/hooks/unknown"} {
		answer := httptest.NewRecorder()
		s.Router.ServeHTTP(answer, httptest.NewRequest(http.MethodPost, path, strings.NewReader(strings.Repeat("a", api.MaxBody+1))))
		if answer.Code != http.StatusRequestEntityTooLarge {
			t.Errorf("%s answers too large a body with %d", path, answer.Code)
		}
	}
	hasRuns(s, "0")
}

func TestAResponseThatIsNoTextIsKeptAsTheSameFile(t *testing.T) {
	testkit.Covers(t, "H7")
	t.Parallel()
	s := start(t)
	other := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		w.Header().Set("Content-Type", "text/plain"+req.URL.Query().Get("more"))
		_, _ = io.WriteString(w, "\xa4")
	}))
	defer other.Close()
	s.Publish(`{id: get, confirm: false, inputs: {url: get.url}, nodes: {get: {type: http_request}}, outputs: {text: get.body, file: get.file}}`)
	holds(s, s.Run("get", `{"url": "`+other.URL+`"}`), "outputs.file", "\xa4")
	s.Run("get", `{"url": "`+other.URL+`?more=%3Bcharset=ISO-8859-15"}`).Has("outputs", `{"text":"€","file":null}`)
}

func TestDigitsAndKeyOrderPassFromAWebhookThroughARestartAndOut(t *testing.T) {
	testkit.Covers(t, "H5")
	testkit.OnBothDatabases(t, func(t *testing.T, db string) {
		const sent = `{"id":9007199254740993,"order":{"z":1,"a":2,"10":3,"2":4}}`
		arrived := make(chan string, 1)
		other := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, req *http.Request) {
			body, _ := io.ReadAll(req.Body)
			arrived <- string(body)
		}))
		defer other.Close()
		s := startOn(t, db)
		hook := publish(s, `
id: relay
nodes:
  hook: {type: webhook_trigger}
  map: {type: data_mapper, inputs: [got], outputs: {same: got}}
  post: {type: http_request, config: {method: POST, url: "`+other.URL+`"}}
edges: [hook.body -> map.got, map.same -> post.body]`)
		run := sender(s).Do("POST "+hook, sent).Is(http.StatusAccepted).String("id")
		s.Await(run, "paused").Has("event.body", sent)
		s.Restart()
		s.Do("POST /api/v1/questions/"+s.Get("/api/v1/questions").String("items.0.id")+"/answer", value.ObjectOf("value", true)).Is(http.StatusOK)
		s.Await(run, "completed")
		if got := <-arrived; got != sent {
			t.Errorf("it went out as %s", got)
		}
	})
}

func TestValuesMappedIntoAJSONBodyKeepTheirTypes(t *testing.T) {
	t.Parallel()
	testkit.Covers(t, "H5", "H6")
	const sent = `{"text":"a \"b\" \\ c\nd","list":[1,"2",true,null],"id":9007199254740993,"order":{"z":1,"a":2,"10":3,"2":4}}`
	s, site := start(t), servertest.NewSite(t)
	for way, nodes := range map[string]string{
		"tags in an object": `post: {type: http_request, config: {method: POST, url: SITE, body: {
			text: '{{ "hook".body.text }}', list: '{{ "hook".body.list }}', id: '{{ "hook".body.id }}', order: '{{ "hook".body.order }}'}}}},
			edges: [hook.trigger -> post.trigger]`,
		"tags in JSON text": `post: {type: http_request, config: {method: POST, url: SITE, body:
			'{"text":"{{ "hook".body.text }}","list":{{ "hook".body.list }},"id":{{ "hook".body.id }},"order":{{ "hook".body.order }}}'}}},
			edges: [hook.trigger -> post.trigger]`,
		"an expression": `post: {type: http_request, config: {method: POST, url: SITE}},
			map: {type: data_mapper, inputs: [got], outputs: {body: '{text: got.text, list: got.list, id: got.id + 0, order: got.order}'}}},
			edges: [hook.body -> map.got, map.body -> post.body]`,
		"a template": `post: {type: http_request, config: {method: POST, url: SITE}},
			fill: {type: prompt_template, config: {template: '{{ {text: text, list: list, id: id, order: order}|json_encode }}'}}},
			edges: [hook.body -> fill.variables, fill.prompt -> post.body]`,
	} {
		hook := publish(s, site.In(`{id: w, confirm: false, outputs: {echoed: post.body}, nodes: {hook: {type: webhook_trigger, config: {reply: at_end}}, `+nodes+`}`))
		if reply := sender(s).Do("POST "+hook, sent); reply.String("outputs.echoed") != sent {
			t.Errorf("by %s: %s", way, reply.Text)
		}
	}
}
