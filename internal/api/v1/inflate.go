package v1

import (
	"bytes"
	"compress/gzip"
	"io"
	"net/http"

	"github.com/weirflow/weir/internal/api"
	"github.com/weirflow/weir/internal/service"
)

// mostInflated is the size of the largest body, once it is no longer compressed.
const mostInflated = 64 << 20

// inflate replaces a request's body, which may be gzip's. As it is sent, it has the limit of any other.
func inflate(w http.ResponseWriter, req *http.Request) error {
	tooLarge := func(message string) error {
		return &api.Failure{Status: http.StatusRequestEntityTooLarge, Code: "BODY_TOO_LARGE", Message: message}
	}
	data, err := api.ReadBody(w, req)
	if err != nil && service.RefusalOf(err).Code == "BODY_TOO_LARGE" {
		return tooLarge(err.Error())
	} else if err != nil {
		return err
	}
	if req.Header.Get("Content-Encoding") == "gzip" {
		packed, err := gzip.NewReader(bytes.NewReader(data))
		if err == nil {
			data, err = io.ReadAll(io.LimitReader(packed, mostInflated+1))
		}
		if err != nil {
			return service.Refuse(service.Invalid, "BODY_UNREADABLE", "The request's body is not whole, or not gzip's.")
		} else if len(data) > mostInflated {
			return tooLarge("The files are more than 64 MiB together. Import them in parts.")
		}
	}
	req.Body, req.ContentLength = io.NopCloser(bytes.NewReader(data)), int64(len(data))
	return nil
}
