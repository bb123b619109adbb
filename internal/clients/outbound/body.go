package outbound

import (
	"errors"
	"fmt"
	"io"
	"net/http"

	"github.com/weirflow/weir/node"
)

// limitBody makes a body past the limit an error: at once if its length is
// announced, and otherwise when it is read that far.
func limitBody(resp *http.Response, method string, limit int64) (*http.Response, error) {
	if resp.ContentLength > limit && method != http.MethodHead {
		resp.Body.Close()
		return nil, tooLarge(limit)
	}
	resp.Body = limitedBody{http.MaxBytesReader(nil, resp.Body, limit)}
	return resp, nil
}

type limitedBody struct{ io.ReadCloser }

func (b limitedBody) Read(p []byte) (int, error) {
	n, err := b.ReadCloser.Read(p)
	if breach, ok := errors.AsType[*http.MaxBytesError](err); ok {
		return n, tooLarge(breach.Limit)
	}
	return n, err
}

func tooLarge(limit int64) error {
	size := fmt.Sprintf("%d bytes", limit)
	if limit%(1<<20) == 0 {
		size = fmt.Sprintf("%d MiB", limit>>20)
	}
	return &node.Error{Code: "response_too_large", Message: "The response body is larger than the limit of " + size + "."}
}
