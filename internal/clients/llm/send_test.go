package llm_test

import (
	"context"
	"errors"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/weirflow/weir/internal/clients/llm"
	"github.com/weirflow/weir/internal/testkit"
	"github.com/weirflow/weir/internal/testkit/modeltest"
)

func TestRetriesHonourRetryAfter(t *testing.T) {
	onBoth(t, func(t *testing.T, kind string) {
		synctest.Test(t, func(t *testing.T) {
			began := time.Now()
			r := newRig(t, kind, modeltest.Reply{Status: 429, RetryAfter: "7"},
				modeltest.Reply{Status: 529, RetryAfter: began.Add(30 * time.Second).UTC().Format(http.TimeFormat)}, modeltest.Say("At last."))
			reply := r.ask(hi())
			same(t, []any{reply.Message.Content, reply.Usage.Calls, time.Since(began).String()}, `["At last.",1,"30s"]`)
		})
	})
}

func TestWhatIsNotRetriedIsLeftToTheJob(t *testing.T) {
	for _, c := range []struct {
		reply      modeltest.Reply
		code, want string
	}{
		{modeltest.Reply{Status: 429, RetryAfter: "3600"}, "model_rate_limited", `[1,true,"1h0m0s"]`},
		{modeltest.Reply{Status: 429, RetryAfter: "2"}, "model_rate_limited", `[4,true,"2s"]`},
		{modeltest.Reply{Status: 500}, "model_unavailable", `[4,true,"0s"]`},
		{modeltest.Reply{Status: 404}, "model_request_refused", `[1,false,"0s"]`},
		{modeltest.Reply{Events: []string{`{"error": {"type": "invalid_request_error", "message": "Because"}}`}}, "model_request_refused", `[1,false,"0s"]`},
	} {
		synctest.Test(t, func(t *testing.T) {
			r := newRig(t, llm.OpenAI)
			c.reply.Text = "Because"
			r.Respond(func(modeltest.Request) modeltest.Reply { return c.reply })
			_, err := r.Chat(r.ctx, hi())
			failure := refused(t, err, c.code, ": Because.")
			same(t, []any{len(r.Requests()), failure.Retryable, failure.RetryAfter.String()}, c.want)
		})
	}
}

func TestACancelledJobStopsWaiting(t *testing.T) {
	testkit.Covers(t, "DUR-16")
	synctest.Test(t, func(t *testing.T) {
		r, began := newRig(t, llm.OpenAI, modeltest.Reply{Status: 429, RetryAfter: "50"}), time.Now()
		ctx, cancel := context.WithTimeout(r.ctx, time.Second)
		defer cancel()
		if _, err := r.Chat(ctx, hi()); !errors.Is(err, context.DeadlineExceeded) || time.Since(began) != time.Second {
			t.Errorf("%v after %v", err, time.Since(began))
		}
	})
}

type silent struct{}

func (silent) RoundTrip(req *http.Request) (*http.Response, error) {
	<-req.Context().Done()
	return nil, req.Context().Err()
}

func TestAProviderThatSaysNothingIsGivenUpOn(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		_, err := newClient(t, newRig(t, llm.OpenAI).Mock.Settings(llm.OpenAI), silent{}).Chat(t.Context(), hi())
		refused(t, err, "model_unavailable", "did not answer in time")
	})
}

func TestAWrongKeyIsNamedAndNotShown(t *testing.T) {
	onBoth(t, func(t *testing.T, kind string) {
		r := newRig(t, kind)
		settings := r.Mock.Settings(kind)
		for i := range settings.Providers {
			settings.Providers[i].APIKey = "sk-wrong-key"
		}
		_, err := newClient(t, settings, r).Chat(r.ctx, hi())
		refused(t, err, "model_key_refused", "did not accept the API key: Incorrect API key provided: <secret>.")
	})
}

func TestAKeyFollowsNoRedirect(t *testing.T) {
	elsewhere := modeltest.Start(t)
	server := httptest.NewServer(http.RedirectHandler(elsewhere.URL+"/v1/messages", http.StatusTemporaryRedirect))
	defer server.Close()
	settings := elsewhere.Settings(llm.Anthropic)
	settings.Providers[1].BaseURL = server.URL
	_, err := newClient(t, settings, nil).Chat(t.Context(), hi())
	refused(t, err, "model_request_refused", "its base URL may be wrong")
}

func TestTurnsShareAConnection(t *testing.T) {
	onBoth(t, func(t *testing.T, kind string) {
		mock := modeltest.New(t.Errorf)
		mock.Respond(modeltest.Parrot)
		var connections atomic.Int64
		server := httptest.NewUnstartedServer(mock)
		server.Config.ConnState = func(_ net.Conn, state http.ConnState) {
			if state == http.StateNew {
				connections.Add(1)
			}
		}
		server.Start()
		defer server.Close()
		mock.URL = server.URL
		client := newClient(t, mock.Settings(kind), nil)
		for range 20 {
			if reply, err := client.Chat(t.Context(), hi()); err != nil || reply.Message.Content != "You said: Hi" {
				t.Fatal(reply, err)
			}
		}
		if connections.Load() > 5 {
			t.Errorf("it opened %d", connections.Load())
		}
	})
}

func TestBaseURLsAreTakenAsPeopleWriteThem(t *testing.T) {
	r := newRig(t, llm.OpenAI)
	for _, p := range []llm.Provider{{Kind: llm.OpenAI, BaseURL: "/v1/"}, {Kind: llm.Anthropic, BaseURL: "/"}, {Kind: llm.Anthropic, BaseURL: "/v1"}} {
		p.Name, p.BaseURL, p.APIKey = "mine", r.URL+p.BaseURL, modeltest.Key
		if names, err := r.ListModels(r.ctx, p); err != nil || strings.Join(names, " ") != "mock mock-large" {
			t.Errorf("%s: %v, %v", p.BaseURL, names, err)
		}
	}
	_, err := r.ListModels(r.ctx, llm.Provider{Name: "mine", Kind: llm.OpenAI, BaseURL: r.URL})
	refused(t, err, "model_request_refused", "most end in /v1")
}
