package web

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/weirflow/weir/internal/clients/outbound"
	"github.com/weirflow/weir/internal/testkit"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/node/nodetest"
	"github.com/weirflow/weir/value"
)

type settings = map[string]any

// fetch runs the node against a server of its own. The url setting is a path there.
func fetch(t *testing.T, given settings, handler http.HandlerFunc) nodetest.Result {
	t.Helper()
	server := httptest.NewServer(handler)
	defer server.Close()
	all := settings{"url": server.URL + value.Text(given["url"])}
	for name, v := range given {
		if name != "url" {
			all[name] = v
		}
	}
	return nodetest.Run(t, httpRequest(), nodetest.Call{Settings: all, AllowHosts: []string{server.Listener.Addr().String()}})
}

func answer(status int, body string, headers ...string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		for i := 0; i < len(headers); i += 2 {
			w.Header().Add(headers[i], headers[i+1])
		}
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}
}

type transport func(*http.Request) (*http.Response, error)

func (f transport) RoundTrip(req *http.Request) (*http.Response, error) { return f(req) }

func hang(req *http.Request) (*http.Response, error) {
	<-req.Context().Done()
	return nil, req.Context().Err()
}

func wantWarning(t *testing.T, got nodetest.Result, part string) {
	t.Helper()
	if all := strings.Join(got.Warnings, "\n"); !strings.Contains(all, part) || part == "" && all != "" {
		t.Errorf("warned %q, want %q", all, part)
	}
}

func TestWhatIsSent(t *testing.T) {
	for name, c := range map[string]struct {
		given         settings
		want, warning string
	}{
		"a plain GET":     {settings{"url": "/a?b=c%20d \n"}, `GET /a?b=c%20d [] [] `, ""},
		"a typed query":   {settings{"url": "/ä b?q=São Paulo&x=a+b"}, `GET /%C3%A4%20b?q=S%C3%A3o%20Paulo&x=a+b [] [] `, ""},
		"text":            {settings{"method": "PUT", "body": "hi"}, `PUT / [text/plain; charset=utf-8] [] hi`, ""},
		"JSON text":       {settings{"method": "DELETE", "body": `{ "a": 1 }`}, `DELETE / [application/json] [] { "a": 1 }`, ""},
		"a body with GET": {settings{"body": "hi"}, `GET / [] [] `, "body was not sent"},
		"a null header":   {settings{"headers": settings{"X-Tag": nil}}, `GET / [] [] `, "X-Tag was left out"},
		"a compression":   {settings{"headers": settings{"accept-encoding": "br"}}, `GET / [] [] `, "Accept-Encoding was left out"},
		"data": {
			settings{"method": "POST", "body": value.ObjectOf("z", "a\"\\\n", "id", 9007199254740993)},
			`POST / [application/json] [] {"z":"a\"\\\n","id":9007199254740993}`, "",
		},
		"headers": {
			settings{"method": "POST", "body": "a=1", "headers": settings{"content-type": "text/csv", "x-tag": []any{"a\n", 2}}},
			`POST / [text/csv] [a 2] a=1`, "",
		},
	} {
		t.Run(name, func(t *testing.T) {
			got := fetch(t, c.given, func(w http.ResponseWriter, r *http.Request) {
				body, _ := io.ReadAll(r.Body)
				fmt.Fprintf(w, "%s %s %v %v %s", r.Method, r.RequestURI, r.Header["Content-Type"], r.Header["X-Tag"], body)
			})
			if got.Outputs.Text("body") != c.want {
				t.Errorf("the server saw %q (%v), want %q", got.Outputs.Text("body"), got.Err, c.want)
			}
			wantWarning(t, got, c.warning)
		})
	}
}

func TestHowABodyIsRead(t *testing.T) {
	const exact = `{"z":9007199254740993,"a":2,"10":3,"2":4}`
	late := strings.Repeat(" ", 2000) + "ääö"
	for name, c := range map[string]struct{ contentType, sent, body, json, warning string }{
		"JSON":             {"application/json", exact, exact, exact, ""},
		"a kind of JSON":   {"Application/Problem+JSON; charset=UTF-8", "\ufeff[]", "[]", "[]", ""},
		"broken JSON":      {"application/json", "{", "{", "null", "claims to be JSON"},
		"empty JSON":       {"application/json", "", "", "null", ""},
		"text":             {"text/plain", "12", "12", "null", ""},
		"a charset":        {"text/plain; charset=ISO-8859-15", "\xa4", "€", "null", ""},
		"UTF-16":           {"text/plain", "\xff\xfeh\x00i\x00", "hi", "null", ""},
		"undeclared UTF-8": {"text/html", late, late, "null", ""},
		"a sent U+FFFD":    {"text/plain", "\ufffd", "\ufffd", "null", ""},
		"invalid bytes":    {"text/plain", "a\xa4", "a\ufffd", "null", "not utf-8 text"},
		"unknown charset":  {"text/plain; charset=other", "ä", "ä", "null", `"other" is unknown`},
	} {
		t.Run(name, func(t *testing.T) {
			got := fetch(t, nil, answer(http.StatusOK, c.sent, "Content-Type", c.contentType))
			if got.Err != nil || got.Outputs.Text("body") != c.body || value.JSON(got.Outputs.Get("json")) != c.json {
				t.Errorf("got %v, %v", got.Outputs, got.Err)
			}
			wantWarning(t, got, c.warning)
		})
	}
}

func TestARedirectThatIsNotFollowedIsTheResponse(t *testing.T) {
	handler := answer(http.StatusFound, "", "Location", "/next", "Set-Cookie", "a=1", "Set-Cookie", "b=2")
	got := fetch(t, settings{"follow_redirects": false}, handler).Outputs
	if got.Get("status_code") != int64(302) || value.JSON(got.Object("headers").Get("Set-Cookie")) != `["a=1","b=2"]` || got.Text("method") != "GET" {
		t.Errorf("got %v", got)
	}
	if err := fetch(t, nil, handler).Err; err == nil || err.Code != "too_many_redirects" || err.Retryable {
		t.Errorf("following it gave %+v", err)
	}
}

func TestAFailingStatus(t *testing.T) {
	for status, wait := range map[int]time.Duration{400: 0, 404: 0, 429: 90 * time.Second, 500: 90 * time.Second, 503: 90 * time.Second} {
		err := fetch(t, settings{"url": "/orders?key=secret"}, answer(status, `{"why":"no"}`, "Content-Type", "application/json", "Retry-After", "90")).Err
		if err == nil || err.Code != "http_error" || err.Retryable != (wait > 0) || err.RetryAfter != wait {
			t.Fatalf("%d gave %+v", status, err)
		}
		if !strings.Contains(err.Message, "/orders answered "+strconv.Itoa(status)) || err.Details.Object("json").Text("why") != "no" {
			t.Errorf("%d gave %+v", status, err)
		}
	}
}

func TestARequestThatCannotBeMadeIsNotSent(t *testing.T) {
	testkit.Covers(t, "NET-1")
	never := transport(func(req *http.Request) (*http.Response, error) {
		t.Errorf("%v was sent", req.URL)
		return nil, io.EOF
	})
	for _, c := range []struct {
		given settings
		code  string
	}{
		{settings{}, "invalid_url"},
		{settings{"url": "site.test/page"}, "invalid_url"},
		{settings{"url": "ftp://site.test/"}, "invalid_url"},
		{settings{"url": "http://site .test/?key=secret"}, "invalid_url"},
		{settings{"url": "http://10.0.0.5/?key=secret"}, "address_refused"},
		{settings{"url": "http://site.test/", "headers": settings{"X-Key": "secret\r\nX-Other: 1"}}, "invalid_header"},
		{settings{"url": "http://site.test/", "headers": settings{"X Key": "1"}}, "invalid_header"},
	} {
		err := nodetest.Run(t, httpRequest(), nodetest.Call{Settings: c.given, Transport: never}).Err
		if err == nil || err.Code != c.code || err.Retryable || strings.Contains(err.Message, "secret") {
			t.Errorf("%v gave %+v, want %s", c.given, err, c.code)
		}
	}
}

func TestABrokenCallIsRetriedOnlyIfThatIsSafe(t *testing.T) {
	unreached := &net.OpError{Op: "dial", Err: errors.New("connection refused")}
	for _, c := range []struct {
		method    string
		cause     error
		retryable bool
	}{{"GET", io.ErrUnexpectedEOF, true}, {"POST", io.ErrUnexpectedEOF, false}, {"POST", unreached, true}} {
		err := nodetest.Run(t, httpRequest(), nodetest.Call{
			Settings:  settings{"url": "http://me:secret@site.test/?key=secret", "method": c.method},
			Transport: transport(func(*http.Request) (*http.Response, error) { return nil, c.cause }),
		}).Err
		if err == nil || err.Code != "connection_failed" || err.Retryable != c.retryable || strings.Contains(err.Message, "secret") {
			t.Errorf("%s after %v gave %+v", c.method, c.cause, err)
		}
	}
}

func TestOnlyIdempotentMethodsAreSafeToRepeat(t *testing.T) {
	for method, want := range map[string]bool{"GET": true, "HEAD": true, "OPTIONS": true, "PUT": true, "DELETE": true, "POST": false, "PATCH": false} {
		if got := httpRequest().SafeToRepeat(value.ObjectOf("method", method)); got != want {
			t.Errorf("%s: got %v", method, got)
		}
	}
}

func TestAHangingCallEndsAtItsTimeoutOrWithItsRun(t *testing.T) {
	testkit.Covers(t, "DUR-16")
	synctest.Test(t, func(t *testing.T) {
		client, err := outbound.New(outbound.Config{Transport: transport(hang)})
		if err != nil {
			t.Fatal(err)
		}
		ctx, cancel := context.WithCancel(node.WithJob(t.Context(), &node.Job{HTTP: client, Now: time.Now}))
		in, start := Request{URL: "http://site.test/", Timeout: 7}, time.Now()
		time.AfterFunc(9*time.Second, cancel)

		_, err = Send(ctx, in)
		if failure, ok := errors.AsType[*node.Error](err); !ok || failure.Code != "timeout" || time.Since(start) != 7*time.Second {
			t.Errorf("got %v after %v, want a timeout", err, time.Since(start))
		}
		if _, err = Send(ctx, in); !errors.Is(err, context.Canceled) || time.Since(start) != 9*time.Second {
			t.Errorf("got %v after %v, want it cancelled", err, time.Since(start))
		}
	})
}
