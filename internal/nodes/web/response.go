package web

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"mime"
	"net/http"
	"path"
	"slices"
	"strings"

	"github.com/weirflow/weir/internal/nodes/formats"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

const replacement = "\ufffd"

// response is what a server said, whether it agreed or not.
type response struct {
	StatusCode int           `json:"status_code" doc:"The HTTP status."`
	Headers    *value.Object `json:"headers" doc:"The response's headers, each with a list of values."`
	Body       string        `json:"body" doc:"The body as text, read in the charset that its Content-Type names, or else as UTF-8."`
	JSON       any           `json:"json" title:"JSON" doc:"The body as data if its Content-Type is JSON, and otherwise null."`
}

// readResponse also gives a file, if the body is no text and is wanted.
func readResponse(ctx context.Context, resp *http.Response, wanted bool) (r response, file *node.File, err error) {
	r = response{StatusCode: resp.StatusCode, Headers: readHeaders(ctx, resp.Header)}
	body, err := io.ReadAll(resp.Body)
	if len(body) == 0 || err != nil {
		return r, nil, err
	}
	mediaType, parameters, _ := mime.ParseMediaType(resp.Header.Get("Content-Type")) // An unreadable type is no type.
	var whole bool
	if r.Body, whole = decode(ctx, body, cmp.Or(parameters["charset"], "utf-8")); !whole && wanted {
		file, err = keep(ctx, resp, bytes.NewReader(body))
	}
	if isJSON(mediaType) {
		if data, err := value.ParseJSON([]byte(r.Body)); err != nil {
			node.Warn(ctx, fmt.Sprintf(`The response claims to be JSON but is not, so "json" is null: %v.`, err))
		} else {
			r.JSON = data
		}
	}
	return r, file, err
}

// keep stores a body under the name that the server gives it, or else that of its address.
func keep(ctx context.Context, resp *http.Response, body io.Reader) (*node.File, error) {
	_, disposition, _ := mime.ParseMediaType(resp.Header.Get("Content-Disposition"))
	name := disposition["filename"]
	if name == "" && resp.Request != nil {
		_, name = path.Split(resp.Request.URL.Path)
	}
	file, err := node.JobFrom(ctx).Files.Create(ctx, name, resp.Header.Get("Content-Type"), body)
	return &file, err
}

func decode(ctx context.Context, body []byte, charset string) (text string, whole bool) {
	text, err := formats.Text(body, charset)
	if errors.Is(err, formats.ErrUnknownCharset) {
		node.Warn(ctx, fmt.Sprintf("The response's charset %.40q is unknown, so it was read as UTF-8.", charset))
		return decode(ctx, body, "utf-8")
	} else if err != nil {
		node.Warn(ctx, fmt.Sprintf(`The response's body has bytes that are not %s text. They were replaced with %s. The output "file" keeps them.`, charset, replacement))
	}
	return text, err == nil
}

func isJSON(mediaType string) bool {
	return strings.HasSuffix(mediaType, "/json") || strings.HasSuffix(mediaType, "+json")
}

func readHeaders(ctx context.Context, header http.Header) *value.Object {
	headers := value.NewObject(len(header))
	for _, name := range slices.Sorted(maps.Keys(header)) {
		var lines []any
		for _, line := range header[name] {
			text := strings.ToValidUTF8(line, replacement)
			if text != line {
				node.Warn(ctx, fmt.Sprintf("The response's header %s has bytes that are not UTF-8. They were replaced with %s.", name, replacement))
			}
			lines = append(lines, text)
		}
		headers.Set(name, lines)
	}
	return headers
}
