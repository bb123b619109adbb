package llm

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/weirflow/weir/internal/clients/outbound"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

var (
	errSilent = errors.New("it did not answer in time")
	errCut    = &failure{code: "model_unavailable", what: "broke off in the middle of its reply", passing: true}
)

// failure is a try that went wrong. [explain] turns the last one into the job's error.
type failure struct {
	code string
	// what completes "The provider …", and said is in the provider's own words.
	what, said string
	status     int
	passing    bool
	retryAfter time.Duration
}

func (f *failure) Error() string { return strings.TrimSuffix(f.what+": "+f.said, ": ") }

func malformed(format string, args ...any) error {
	return &failure{code: "model_reply_invalid", what: "sent a reply that Weir cannot read", said: fmt.Sprintf(format, args...)}
}

// unreachable explains a try that brought no whole reply.
func unreachable(ctx context.Context, err error) error {
	_, known := errors.AsType[*failure](err)
	_, coded := errors.AsType[*node.Error](err)
	_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
	switch {
	case errors.Is(context.Cause(ctx), errSilent):
		return &failure{code: "model_unavailable", what: "did not answer in time"}
	case ctx.Err() != nil:
		return ctx.Err()
	case known || coded:
		return err
	case errors.Is(err, io.ErrUnexpectedEOF):
		return errCut
	}
	if wrapped, ok := errors.AsType[*url.Error](err); ok {
		err = wrapped.Err
	}
	return &failure{code: "model_unavailable", what: "could not be reached", said: err.Error(), passing: !untrusted}
}

// refused reads an answer other than 200.
func refused(resp *http.Response) error {
	data, _ := io.ReadAll(io.LimitReader(resp.Body, 64<<10)) // The status is the news.
	parsed, _ := value.ParseJSON(data)
	if list, _ := parsed.([]any); len(list) > 0 { // Google wraps its error in a list.
		parsed = list[0]
	}
	body, _ := parsed.(*value.Object)
	status := resp.StatusCode
	f := &failure{
		code: "model_request_refused", status: status, retryAfter: outbound.RetryAfter(resp.Header, time.Now()),
		what: strings.TrimSpace(fmt.Sprintf("answered %d %s", status, http.StatusText(status))), said: complaint(body),
	}
	if body == nil && !strings.Contains(resp.Header.Get("Content-Type"), "html") {
		f.said = strings.TrimSpace(string(data))
	}
	if exact, err := time.ParseDuration(resp.Header.Get("Retry-After-Ms") + "ms"); err == nil && exact > 0 {
		f.retryAfter = exact
	}
	switch {
	case status == http.StatusUnauthorized:
		f.code, f.what = "model_key_refused", "did not accept the API key"
	case status == http.StatusNotFound && body == nil || status/100 == 3:
		f.what += ", so its base URL may be wrong (most end in /v1)"
	case body.Object("error").Text("code") == "insufficient_quota":
	case status == http.StatusTooManyRequests:
		f.code, f.passing = "model_rate_limited", true
	case status == http.StatusRequestTimeout || status == http.StatusConflict || status >= 500:
		f.code, f.passing = "model_unavailable", true
	}
	return f
}

// complaint finds the message in any of the shapes that servers give an error.
func complaint(body *value.Object) string {
	return cmp.Or(body.Object("error").Text("message"), body.Text("message"), value.Text(body.Get("error")), value.Text(body.Get("detail")))
}

// reported is an error inside a reply that began well.
func reported(body *value.Object) error {
	lasting := []string{"invalid_request_error", "authentication_error", "permission_error", "not_found_error", "billing_error", "insufficient_quota"}
	if slices.Contains(lasting, body.Object("error").Text("type")) {
		return &failure{code: "model_request_refused", what: "reported an error", said: complaint(body)}
	}
	return &failure{code: "model_unavailable", what: "reported an error", said: complaint(body), passing: true}
}

func explain(p Provider, err error) error {
	f, ok := errors.AsType[*failure](err)
	if !ok {
		return err
	}
	message := f.Error()
	if len(p.APIKey) >= 8 { // Some quote the key. A shorter one is a stand-in, such as "ollama".
		message = strings.ReplaceAll(message, p.APIKey, "<secret>")
	}
	details := value.ObjectOf("provider", p.Name)
	if f.status != 0 {
		details.Set("status_code", int64(f.status))
	}
	return &node.Error{
		Code: f.code, Retryable: f.passing, RetryAfter: f.retryAfter, Details: details,
		Message: fmt.Sprintf("The provider %q %.1000s.", p.Name, strings.TrimSuffix(strings.ToValidUTF8(message, "\uFFFD"), ".")),
	}
}
