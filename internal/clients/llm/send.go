package llm

import (
	"bytes"
	"context"
	"errors"
	"io"
	"math/rand/v2"
	"net/http"
	"strings"
	"time"

	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

const (
	mostTries    = 4
	firstBackoff = 500 * time.Millisecond
	// longestWait is the most that a call sleeps. A longer Retry-After is left to
	// the job's own retries, which hold no goroutine and survive a restart.
	longestWait = time.Minute
	// longestSilence allows for a model that thinks, or loads, before its first byte.
	longestSilence = 10 * time.Minute
)

// post sends a request until it is answered, or is not worth another try. read is called once for each try that gets a 200.
func (c *Client) post(ctx context.Context, p Provider, path string, body any, read func(*http.Response) error) error {
	encoded := value.AppendJSON(nil, body)
	for try := 1; ; try++ {
		err := c.send(ctx, p, path, encoded, read)
		failed, _ := errors.AsType[*failure](err)
		if failed == nil || !failed.passing || try == mostTries || failed.retryAfter > longestWait {
			return err
		}
		wait := failed.retryAfter
		if wait == 0 {
			wait = firstBackoff << (try - 1)
			wait -= rand.N(wait / 4)
		}
		select {
		case <-time.After(wait):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// send makes one request: a GET if there is no body.
func (c *Client) send(job context.Context, p Provider, path string, body []byte, read func(*http.Response) error) error {
	ctx, cancel := context.WithCancelCause(job)
	defer cancel(nil)
	silence := time.AfterFunc(longestSilence, func() { cancel(errSilent) })
	defer silence.Stop()
	req, err := newRequest(ctx, p, path, body)
	if err != nil {
		return err
	}
	// The operator chose the address, so it may be a private one. A redirect would take the key elsewhere.
	resp, err := c.http.Do(req, node.HTTPOptions{AllowInternal: true, NoRedirects: true})
	if err != nil {
		return unreachable(ctx, err)
	}
	defer resp.Body.Close()
	resp.Body = watchedBody{resp.Body, silence}
	if resp.StatusCode != http.StatusOK {
		return refused(resp)
	}
	if err := read(resp); err != nil {
		return unreachable(ctx, err)
	}
	silence.Reset(time.Second)
	_, _ = io.CopyN(io.Discard, resp.Body, 1<<10) // Only a body that was read to its end frees its connection.
	return nil
}

func newRequest(ctx context.Context, p Provider, path string, body []byte) (*http.Request, error) {
	method, base := http.MethodPost, p.Address()
	if body == nil {
		method = http.MethodGet
	}
	if p.Kind == Anthropic {
		base = strings.TrimSuffix(base, "/v1") + "/v1"
	}
	req, err := http.NewRequestWithContext(ctx, method, base+path, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	req.Header.Set("Content-Type", "application/json")
	req.Header.Set("User-Agent", "Weir")
	if p.Kind == Anthropic {
		req.Header.Set("X-Api-Key", p.APIKey)
		req.Header.Set("Anthropic-Version", "2023-06-01")
	} else if p.APIKey != "" {
		req.Header.Set("Authorization", "Bearer "+p.APIKey)
	}
	return req, nil
}

type watchedBody struct {
	io.ReadCloser
	silence *time.Timer
}

func (b watchedBody) Read(p []byte) (int, error) {
	n, err := b.ReadCloser.Read(p)
	if n > 0 {
		b.silence.Reset(longestSilence)
	}
	return n, err
}

func readJSON(body io.Reader, target any) error {
	data, err := io.ReadAll(body)
	if err != nil {
		return err
	}
	if err := value.Unmarshal(data, target); err != nil {
		return malformed("%v", err)
	}
	return nil
}
