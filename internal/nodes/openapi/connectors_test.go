package openapi_test

import (
	"flag"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/weirflow/weir"
	"github.com/weirflow/weir/internal/nodes/openapi"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
	"github.com/weirflow/weir/workflow"
)

var update = flag.Bool("update", false, "rewrite connectors.json")

func TestTheShippedFormIsWhatTheDocumentsGive(t *testing.T) {
	var apis []*openapi.API
	for _, id := range []string{"slack", "github", "telegram", "sheets"} {
		text, err := os.ReadFile("connectors/" + id + ".yaml")
		must(t, err)
		d := read(t, string(text))
		api, err := d.Take(openapi.Choice{ID: id}, nil)
		if apis = append(apis, api); err != nil || d.Skipped != nil {
			t.Fatal(err, d.Skipped)
		}
	}
	made, err := value.From(apis)
	must(t, err)
	want := value.IndentedJSON(made) + "\n"
	if *update {
		must(t, os.WriteFile("connectors.json", []byte(want), 0o644))
	}
	if got, _ := os.ReadFile("connectors.json"); string(got) != want {
		t.Error("connectors.json is out of date. Run: go test ./internal/nodes/openapi -run Shipped -update")
	}
}

// connect runs a connector's node in a workflow, against a mock.
func connect(t *testing.T, s *service, kind, config, more string) (*weir.Run, error) {
	t.Helper()
	credential := weir.Credential{Kind: "bearer", Secret: "the-token", Hosts: []string{"127.0.0.1"}}
	if strings.HasPrefix(kind, "telegram") {
		credential.Kind, credential.Secret = "path", "123:the-token"
	}
	app, err := weir.Open(weir.Config{AllowHosts: []string{"127.0.0.1"}, Credentials: map[string]weir.Credential{"it": credential}})
	must(t, err)
	t.Cleanup(func() { app.Close() })
	w, err := workflow.Parse("test.yaml", []byte("nodes:\n  call: {type: "+kind+", confirm: false, config: {credential: it, base_url: '"+s.start(t)+"', "+config+"}}\n"+more))
	must(t, err)
	return app.Run(t.Context(), w, weir.Input{})
}

func TestEachOperationSendsExactlyItsServicesRequest(t *testing.T) {
	const (
		slack, plain = " application/json; charset=utf-8 ", " application/json "
		issue, cells = "owner: acme, repo: shop, issue_number: 7", "spreadsheetId: abc, range: \"'Q1/Q2'!A:B\""
		sheet        = "/v4/spreadsheets/abc/values/%27Q1%2FQ2%27%21A%3AB"
	)
	cases := []struct{ kind, config, request, response, output, want string }{
		{"slack_post_message", "channel: C1, text: '<!channel> a & b', thread_ts: '1.2'",
			"POST /chat.postMessage" + slack + `{"channel":"C1","text":"&lt;!channel&gt; a &amp; b","thread_ts":"1.2","mrkdwn":false}`, `{"ok":true,"ts":"1.3"}`, "ts", `"1.3"`},
		{"slack_post_message", "channel: C1, text: '<@U1> *hi*', mrkdwn: true",
			"POST /chat.postMessage" + slack + `{"channel":"C1","text":"<@U1> *hi*","mrkdwn":true}`, `{"ok":true,"channel":"C1"}`, "channel", `"C1"`},
		{"slack_add_reaction", "channel: C1, timestamp: '1.2', name: eyes",
			"POST /reactions.add" + slack + `{"channel":"C1","timestamp":"1.2","name":"eyes"}`, `{"ok":true}`, "json", `{"ok":true}`},
		{"slack_list_messages", "channel: C1, oldest: '1.2', limit: 5, cursor: 'bg=='",
			"GET /conversations.history?channel=C1&oldest=1.2&limit=5&cursor=bg%3D%3D", `{"ok":true,"messages":[{"ts":"1.3"}]}`, "messages", `[{"ts":"1.3"}]`},
		{"slack_list_channels", "types: [public_channel, im], exclude_archived: true",
			"GET /conversations.list?types=public_channel,im&exclude_archived=true", `{"ok":true,"channels":[{"id":"C1"}]}`, "channels", `[{"id":"C1"}]`},
		{"github_list_issues", "owner: acme, repo: shop, state: all, labels: [bug, help wanted], per_page: 2",
			"GET /repos/acme/shop/issues?state=all&labels=bug,help%20wanted&per_page=2", `[{"number":7}]`, "json", `[{"number":7}]`},
		{"github_create_issue", "owner: acme, repo: shop, title: Broken, body: Very, labels: [bug]",
			"POST /repos/acme/shop/issues" + plain + `{"title":"Broken","body":"Very","labels":["bug"]}`, `{"number":7}`, "number", "7"},
		{"github_get_issue", issue, "GET /repos/acme/shop/issues/7", `{"body":"Very"}`, "body", `"Very"`},
		{"github_update_issue", issue + ", state: closed", "PATCH /repos/acme/shop/issues/7" + plain + `{"state":"closed"}`, `{"state":"closed"}`, "state", `"closed"`},
		{"github_create_comment", issue + ", body: Thanks", "POST /repos/acme/shop/issues/7/comments" + plain + `{"body":"Thanks"}`, `{"id":3}`, "id", "3"},
		{"telegram_send_message", "chat_id: -1001234567890, text: '*a* <b>'",
			"POST /bot123:the-token/sendMessage" + plain + `{"chat_id":-1001234567890,"text":"*a* <b>"}`, `{"ok":true,"result":{"message_id":4}}`, "result", `{"message_id":4}`},
		{"telegram_get_updates", "offset: 12", "GET /bot123:the-token/getUpdates?offset=12", `{"ok":true,"result":[{"update_id":12}]}`, "result", `[{"update_id":12}]`},
		{"sheets_get_values", cells, "GET " + sheet, `{"values":[["a"]]}`, "values", `[["a"]]`},
		{"sheets_update_values", cells + ", values: [['=1+1', 2]]",
			"PUT " + sheet + "?valueInputOption=RAW" + plain + `{"values":[["=1+1",2]]}`, `{"updatedCells":2}`, "updatedCells", "2"},
		{"sheets_append_values", cells + ", values: [['007']]",
			"POST " + sheet + ":append?valueInputOption=RAW&insertDataOption=INSERT_ROWS" + plain + `{"values":[["007"]]}`, `{"updates":{"updatedRows":1}}`, "updates", `{"updatedRows":1}`},
		{"sheets_clear_values", cells, "POST " + sheet + ":clear", `{"clearedRange":"A1:B9"}`, "clearedRange", `"A1:B9"`},
	}
	tried := map[string]bool{"telegram_send_document": true}
	for _, c := range cases {
		s := &service{text: c.response}
		run, err := connect(t, s, c.kind, c.config, "outputs: {it: call."+c.output+"}")
		must(t, err)
		is(t, strings.TrimSpace(strings.Join([]string{s.got.Method, s.got.RequestURI, s.got.Header.Get("Content-Type"), s.body}, " ")), c.request)
		is(t, value.JSON(run.Outputs.Get("it")), c.want)
		if tried[c.kind] = true; !strings.HasPrefix(c.kind, "telegram") {
			is(t, s.got.Header.Get("Authorization"), "Bearer the-token")
		}
	}
	if len(tried) != len(openapi.Connectors()) {
		t.Errorf("only these were tried: %v", slices.Sorted(maps.Keys(tried)))
	}
}

func TestTelegramIsSentAFile(t *testing.T) {
	s := &service{text: `{"ok":true,"result":{}}`}
	download := (&service{mediaType: "text/csv", text: "a,b"}).start(t)
	_, err := connect(t, s, "telegram_send_document", "chat_id: '@news'",
		"  get: {type: http_request, confirm: false, config: {url: '"+download+"/orders.csv', response_type: file}}\nedges: [get.file -> call.document]")
	must(t, err)
	is(t, s.got.RequestURI, "/bot123:the-token/sendDocument")
	says(t, s.got.Header.Get("Content-Type"), "multipart/form-data; boundary=")
	says(t, s.body, "name=\"chat_id\"\r\n\r\n@news\r\n")
	says(t, s.body, "name=\"document\"; filename=\"orders.csv\"\r\nContent-Type: text/csv\r\n\r\na,b\r\n")
}

func TestRefusalsFailTheNode(t *testing.T) {
	_, err := connect(t, &service{text: `{"ok":false,"error":"channel_not_found"}`}, "slack_post_message", "channel: C1, text: a", "")
	says(t, err, "Slack refused the call. It said: channel_not_found.")
	_, err = connect(t, &service{status: 400, text: `{"ok":false,"description":"Bad Request: chat not found"}`}, "telegram_send_message", "chat_id: 1, text: a", "")
	if says(t, err, "It said: Bad Request: chat not found."); strings.Contains(err.Error(), "the-token") {
		t.Errorf("the token is in %v", err)
	}
}

func TestNoModelOrEdgeDecidesHowTextIsRead(t *testing.T) {
	var closed []string
	for _, p := range openapi.Connectors() {
		for _, name := range []string{"mrkdwn", "parse_mode", "valueInputOption", "base_url", "credential"} {
			if schema := p.Parameters().Object("properties").Object(name); schema.Get("connectable") == true {
				t.Errorf("%s has the port %s", p.ID(), name)
			} else if schema != nil && p.Has(node.HasSideEffects) {
				closed = append(closed, name)
			}
		}
	}
	slices.Sort(closed)
	is(t, strings.Join(slices.Compact(closed), " "), "base_url credential mrkdwn parse_mode valueInputOption")
}
