package api_test

import (
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/weirflow/weir/internal/api"
	"github.com/weirflow/weir/internal/server"
	"github.com/weirflow/weir/internal/testkit/servertest"
	"github.com/weirflow/weir/value"
)

const underPrefix = `
id: a.b
chat_page: true
nodes:
  chat: {type: chat_input}
  hook: {type: webhook_trigger}
forms:
  leave: {name: Leave, public: true, fields: {name: {title: Name}}}`

func TestAPathPrefixMayBeStrippedOrNot(t *testing.T) {
	t.Parallel()
	const prefix, site = "/tools/weir", "https://example.com/tools/weir"
	s := servertest.Start(t, servertest.Options{Config: server.Config{PublicURL: site + "/"}})
	s.Publish(underPrefix)
	createUser(s.Client, "ada", "admin")
	for _, kept := range []string{"", prefix} {
		c := &servertest.Client{T: t, URL: s.URL + kept, Token: s.Token}
		is := func(what, got, want string) {
			t.Helper()
			if got != want {
				t.Errorf("at %q, %s is %q, and not %q", kept, what, got, want)
			}
		}
		c.Get("/api/v1/openapi.json").Has("servers.0.url", value.JSON(site))
		c.Get("/api/v1/workflows/a%2Eb").Has("id", `"a.b"`)
		c.Get("/api/flowdrop/workflows")
		c.Do("GET /api/v1/none", nil).Refused(http.StatusNotFound, "NO_SUCH_ROUTE")
		c.With("Accept", "application/json, text/event-stream").Do("POST /mcp", `{"jsonrpc": "2.0", "id": 1, "method": "tools/list"}`).Is(http.StatusOK)
		is("a cleaned path", c.Do("GET /api//v1/session", nil).Header.Get("Location"), prefix+"/api/v1/session")

		for _, page := range []string{"", "/", "/runs/1"} {
			c.Get(regexp.MustCompile(`src="` + prefix + `(/assets/[^"]+)"`).FindStringSubmatch(c.Get(page).Text)[1])
		}

		hook, _ := strings.CutPrefix(c.Get("/api/v1/workflows/a.b/hooks").String("items.0.url"), site)
		c.As("").Do("POST "+hook, "{}").Is(http.StatusAccepted)

		var fields []string
		for _, hidden := range regexp.MustCompile(`name="(key|layout)" value="(\w+)"`).FindAllStringSubmatch(c.Get("/f/leave").Text, -1) {
			fields = append(fields, hidden[1]+"="+hidden[2])
		}
		sent := c.With("Content-Type", "application/x-www-form-urlencoded").Do("POST /f/leave", strings.Join(fields, "&")+"&f0=Ada")
		is("a form's next page", sent.Header.Get("Location"), prefix+"/f/leave?sent")

		browser := c.As("").With("Origin", "https://example.com")
		signedIn := browser.Do("POST /api/v1/session", value.ObjectOf("name", "ada", "password", password)).Is(http.StatusOK)
		is("the session's path", cookieOf(signedIn, api.SessionCookie).Path, prefix)
		is("the visit's path", cookieOf(browser.Do("POST /api/v1/chats/a.b/messages", `{"content": "Hi"}`), "weir_visit").Path, prefix+"/api/v1/chats/a.b")
	}
}

func TestOnlyATrustedProxyNamesTheSender(t *testing.T) {
	t.Parallel()
	for trusted, senders := range map[string]map[string]string{
		"10.0.0.0/8": {"203.0.113.7": "127.0.0.1"},
		"127.0.0.1 10.0.0.0/8": {
			"198.51.100.1, 203.0.113.7, 10.1.1.1": "203.0.113.7", "[2001:db8::1]:443": "2001:db8::1", "203.0.113.7, unknown": "127.0.0.1", "": "127.0.0.1",
		},
	} {
		s := servertest.Start(t, servertest.Options{Config: server.Config{TrustedProxies: strings.Fields(trusted)}})
		createUser(s.Client, "ada", "admin")
		for header, want := range senders {
			s.As("").With("X-Forwarded-For", header).Do("POST /api/v1/session", value.ObjectOf("name", "ada", "password", password)).Is(http.StatusOK)
			s.Get("/api/v1/audit?action=session.start").Has("items.0.detail.address", value.JSON(want))
		}
	}
}
