package web

import (
	"context"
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

func newRequest(ctx context.Context, in Request) (*http.Request, error) {
	if !strings.Contains(in.URL, "://") {
		return nil, &node.Error{Code: "invalid_url", Message: "The URL is empty, or does not start with https:// or http://."}
	}
	req, err := http.NewRequestWithContext(ctx, in.Method, in.URL, http.NoBody)
	if err != nil {
		return nil, &node.Error{Code: "invalid_url", Message: fmt.Sprintf("The URL cannot be read: %v.", withoutURL(err))}
	}
	query, err := encodeFields(ctx, in.Query)
	if err != nil {
		return nil, err
	} else if query != "" && req.URL.RawQuery != "" {
		query = "&" + query
	}
	req.URL.RawQuery = unsendable.ReplaceAllStringFunc(req.URL.RawQuery, url.PathEscape) + query
	req.Header.Set("User-Agent", "Weir")

	var body payload
	if req.Method != http.MethodGet && req.Method != http.MethodHead {
		body, err = payloadOf(ctx, in.BodyType, in.Body)
	} else if value.Text(in.Body) != "" {
		node.Warn(ctx, fmt.Sprintf("The body was not sent, because the method is %s.", req.Method))
	}
	if err != nil {
		return nil, err
	}
	body.attach(req)
	err = setHeaders(req, in.Headers)
	if in.BodyType == BodyMultipart && body.mediaType != "" {
		keepBoundary(req.Header, body.mediaType)
	}
	return req, err
}

// keepBoundary completes a Content-Type that the author has set, as API manuals tell them to.
func keepBoundary(header http.Header, generated string) {
	named, _, _ := strings.Cut(header.Get("Content-Type"), ";")
	_, boundary, _ := strings.Cut(generated, ";")
	header.Set("Content-Type", named+";"+boundary)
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
