package web

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"strings"

	"golang.org/x/net/http/httpguts"

	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

// unsendable matches what people type in a query, and a request line cannot hold.
var unsendable = regexp.MustCompile(`[^!-~]|["<>]`)

func newRequest(ctx context.Context, in requestIn) (*http.Request, error) {
	if !strings.Contains(in.URL, "://") {
		return nil, &node.Error{Code: "invalid_url", Message: "The URL is empty, or does not start with https:// or http://."}
	}
	body := value.Text(in.Body)
	if body != "" && (in.Method == http.MethodGet || in.Method == http.MethodHead) {
		node.Warn(ctx, fmt.Sprintf("The body was not sent, because the method is %s.", in.Method))
		body = ""
	}
	req, err := http.NewRequestWithContext(ctx, in.Method, in.URL, strings.NewReader(body))
	if err != nil {
		return nil, &node.Error{Code: "invalid_url", Message: fmt.Sprintf("The URL cannot be read: %v.", withoutURL(err))}
	}
	req.URL.RawQuery = unsendable.ReplaceAllStringFunc(req.URL.RawQuery, url.PathEscape)
	req.Header.Set("User-Agent", "Weir")
	if body != "" {
		req.Header.Set("Content-Type", contentTypeOf(in.Body))
	}
	return req, setHeaders(req, in.Headers)
}

// contentTypeOf is the type of a body whose author names none.
func contentTypeOf(body any) string {
	if text, ok := body.(string); ok && !json.Valid([]byte(text)) {
		return "text/plain; charset=utf-8"
	}
	return "application/json"
}

func addHeaders(ctx context.Context, header http.Header, headers *value.Object) error {
	for name, given := range headers.All() {
		if !httpguts.ValidHeaderFieldName(name) {
			return &node.Error{Code: "invalid_header", Message: fmt.Sprintf("%.100q cannot be the name of a header.", name)}
		}
		if given == nil {
			node.Warn(ctx, fmt.Sprintf("The header %s was left out, because its value is null.", name))
			continue
		}
		items, ok := given.([]any)
		if !ok {
			items = []any{given}
		}
		header.Del(name)
		for _, item := range items {
			text := strings.TrimSpace(value.Text(item))
			if !httpguts.ValidHeaderFieldValue(text) {
				return &node.Error{Code: "invalid_header", Message: fmt.Sprintf("The header %s holds a line break or a control character.", name)}
			}
			header.Add(name, text)
		}
	}
	return nil
}

func setHeaders(req *http.Request, headers *value.Object) error {
	if err := addHeaders(req.Context(), req.Header, headers); err != nil {
		return err
	}
	if host := req.Header.Get("Host"); host != "" {
		req.Host = host
	}
	// The client unpacks only the compression that it asked for itself.
	if coding := req.Header.Get("Accept-Encoding"); coding != "" && coding != "identity" {
		node.Warn(req.Context(), "The header Accept-Encoding was left out: Weir asks for gzip and unpacks it.")
		req.Header.Del("Accept-Encoding")
	}
	return nil
}

// withoutURL drops the URL from an error, since its query may hold a secret.
func withoutURL(err error) error {
	if wrapper, ok := errors.AsType[*url.Error](err); ok {
		return wrapper.Err
	}
	return err
}
