package hooks_test

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"net/http"
	"reflect"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/weirflow/weir/internal/testkit"
	"github.com/weirflow/weir/internal/testkit/servertest"
)

func mac(key, text string) []byte {
	m := hmac.New(sha256.New, []byte(key))
	m.Write([]byte(text))
	return m.Sum(nil)
}

func refused(reply *servertest.Reply) *servertest.Reply {
	return reply.Refused(http.StatusUnauthorized, "HOOK_REFUSED")
}

func TestEachCheckTakesOnlyItsSenderAndKeepsNoCredential(t *testing.T) {
	testkit.Covers(t, "H25")
	t.Parallel()
	const body, changed, key = `{ "b":1,  "a":2 }`, `{ "b":1,  "a":3 }`, "k+9/z=the-key"
	standard := "whsec_" + base64.StdEncoding.EncodeToString([]byte(key))
	for name, c := range map[string]struct {
		secret string
		// headers has the credential last.
		headers          func(key, at string) []string
		signed, withTime bool
	}{
		"bearer": {key + "\n", func(key, _ string) []string { return []string{"Authorization", "bearer " + key} }, false, false},
		"basic": {key, func(key, _ string) []string {
			return []string{"Authorization", "Basic " + base64.StdEncoding.EncodeToString([]byte("shop:"+key))}
		}, false, false},
		"github": {key, func(key, _ string) []string {
			return []string{"X-Hub-Signature-256", "sha256=" + hex.EncodeToString(mac(key, body))}
		}, true, false},
		"stripe": {key, func(key, at string) []string {
			return []string{"Stripe-Signature", "t=" + at + ",v1=00,v1=" + hex.EncodeToString(mac(key, at+"."+body)) + ",v0=00"}
		}, true, true},
		"standard_webhooks": {standard, func(key, at string) []string {
			return []string{"Webhook-Id", "m1", "Webhook-Timestamp", at, "Webhook-Signature", "v1,AA== v1," + base64.StdEncoding.EncodeToString(mac(key, "m1."+at+"."+body))}
		}, true, true},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := start(t)
			at := func(off time.Duration) string { return strconv.FormatInt(time.Now().Add(off).Unix(), 10) }
			hook, good := "POST "+publish(s, echo("username: shop, auth: "+name+", "+useSecret)), c.headers(key, at(-time.Minute))
			refused(sender(s, c.headers("", at(0))...).Do(hook, body)) // The secret is not set yet.
			setSecret(s, c.secret)
			refused(sender(s).Do(hook, body))
			refused(s.Do(hook, body)) // Weir's own admin is nobody here.
			refused(sender(s, c.headers("another", at(0))...).Do(hook, body))
			if c.signed {
				refused(sender(s, good...).Do(hook, changed))
				refused(sender(s, good...).Do(hook, `{"b":1,"a":2}`))
				refused(sender(s, good...).Do(hook, body[1:]))
			}
			if c.withTime {
				refused(sender(s, c.headers(key, at(-6*time.Minute))...).Do(hook, body))
				refused(sender(s, c.headers(key, at(10*time.Minute))...).Do(hook, body))
			}
			hasRuns(s, "0")

			header, credential := strings.ToLower(good[len(good)-2]), good[len(good)-1]
			run := sender(s, good...).With("Cookie", "weir_session=the-cookie").Do(hook, body).Is(http.StatusOK).
				Has("outputs.body", `{"b":1,"a":2}`).Has("outputs.headers."+header, `"<secret>"`).String("id")
			kept := s.Stored() + s.Get("/api/v1/runs/"+run).Text + s.Get("/api/v1/runs/"+run+"/jobs").Text
			for _, hidden := range []string{credential, key, standard, "the-cookie"} {
				if strings.Contains(kept, hidden) {
					t.Errorf("%q has been kept", hidden)
				}
			}
		})
	}
}

// These are the examples that GitHub's manual and Standard Webhooks' libraries give.
func TestTheProvidersOwnExamplesPass(t *testing.T) {
	t.Parallel()
	s := start(t)
	setSecret(s, "It's a Secret to Everybody")
	sender(s, "Content-Type", "text/plain", "X-Hub-Signature-256", "sha256=757107ea0eb2509fc211221cce984b8a37570b6d7586c22c46f4379c8b043e17").
		Do("POST "+publish(s, echo("auth: github, "+useSecret)), "Hello, World!").Is(http.StatusOK)
	setSecret(s, "whsec_MfKQ9r8GKYqrTwjUPD8ILPZIo2LaLaSw")
	sender(s, "Webhook-Id", "msg_p5jXN8AQM9LWM0D4loKWxJek", "Webhook-Timestamp", "1614265330", "Webhook-Signature", "v1,g0hM9SsE+OTPJTGt/tmIKtSyZlE3uFJELVlNIOLJ1OE=").
		Do("POST "+publish(s, echo("auth: standard_webhooks, replay_window: 2000000000, "+useSecret)), `{"test": 2432232314}`).Is(http.StatusOK)
}

func TestARefusalIsTheSameWhetherOrNotTheTokenExists(t *testing.T) {
	testkit.OnBothDatabases(t, func(t *testing.T, db string) {
		s := startOn(t, db)
		setSecret(s, "the-key")
		checked := publish(s, echo("auth: bearer, "+useSecret))
		picky := publish(s, `{id: picky, nodes: {hook: {type: webhook_trigger, config: {method: PUT}}}}`)
		withdrawn := publish(s, `{id: withdrawn, nodes: {hook: {type: webhook_trigger}}}`)
		s.Do("POST /api/v1/workflows/withdrawn/unpublish", nil).Is(http.StatusOK)
		draft := "/hooks/" + saveDraft(s, `{id: draft, nodes: {hook: {type: webhook_trigger}}}`).String(tokenAt)

		unknown := refused(sender(s).Do("POST /hooks/unknown", `{"broken`))
		unknown.Header.Del("Date")
		for _, path := range []string{checked, picky, withdrawn, draft, "/hooks/", "/hooks/%00", "/hooks/%FF", checked + "/more"} {
			reply := sender(s).Do("POST "+path, `{"broken`)
			if reply.Header.Del("Date"); reply.Status != unknown.Status || reply.Text != unknown.Text || !reflect.DeepEqual(reply.Header, unknown.Header) {
				t.Errorf("%s stands out: %d %v %s", path, reply.Status, reply.Header, reply.Text)
			}
		}
		sender(s).Do("HEAD "+publish(s, `{id: any, nodes: {hook: {type: webhook_trigger}}}`), nil).Is(http.StatusUnauthorized)
		hasRuns(s, "0")
	})
}

func TestRatesAreLimited(t *testing.T) {
	t.Parallel()
	s := start(t)
	setSecret(s, "the-key")
	hook, trusted := "POST "+publish(s, echo("per_minute: 1, auth: bearer, "+useSecret)), s.As("the-key")
	refused(sender(s).Do(hook, nil)) // It takes nothing from the sender's share.
	trusted.Do(hook, nil).Is(http.StatusOK)
	if reply := trusted.Do(hook, nil).Refused(http.StatusTooManyRequests, "HOOK_RATE_LIMIT"); reply.Header.Get("Retry-After") == "" {
		t.Error("it does not say when to try again")
	}
	for _, call := range []string{hook, "POST /hooks/unknown"} {
		servertest.Eventually(t, "guessing is slowed", func() bool {
			for range 60 {
				sender(s).Do(call, nil)
			}
			return sender(s).Do(call, nil).Status == http.StatusTooManyRequests
		})
	}
	hasRuns(s, "1")
}

func TestSettingsThatWouldSurpriseAreReported(t *testing.T) {
	t.Parallel()
	s := start(t)
	for text, want := range map[string]string{
		echo("auth: github"):                  "needs a secret",
		echo(useSecret):                       "a secret and no check",
		echo("request_key: id"):               "no place in a request",
		echo("auth: bearer, secret: hunter2"): "SECRET_IN_WORKFLOW",
		`{id: a, nodes: {r: {type: respond, config: {headers: {set-cookie: a=b}}}}}`: "may not set the header",
	} {
		if got := imported(s, text).Text; !strings.Contains(got, want) {
			t.Errorf("%s does not say %q", got, want)
		}
	}
}
