package api

import (
	"errors"
	"io"
	"net/http"
	"strconv"
	"time"

	"github.com/weirflow/weir/internal/service"
	"github.com/weirflow/weir/value"
)

const (
	// MaxBody is the largest request, in bytes (API-1).
	MaxBody = 8 << 20
	// Patience is how long a client may take to send a body, or to accept a write.
	Patience = time.Minute
)

// ReadBody reads a request's body, within its limits of size and time.
func ReadBody(w http.ResponseWriter, req *http.Request) ([]byte, error) {
	tooLarge := func() error {
		return service.Refuse(service.Invalid, "BODY_TOO_LARGE", "The request's body is larger than 8 MiB.")
	}
	if req.ContentLength > MaxBody {
		return nil, tooLarge()
	} else if req.ContentLength == 0 {
		return nil, nil
	}
	// A host's own writer may have no deadlines.
	controller := http.NewResponseController(w)
	_ = controller.SetReadDeadline(time.Now().Add(Patience))
	data, err := io.ReadAll(http.MaxBytesReader(w, req.Body, MaxBody))
	if _, ok := errors.AsType[*http.MaxBytesError](err); ok {
		return nil, tooLarge()
	} else if err != nil {
		return nil, service.Refuse(service.Invalid, "BODY_UNREADABLE", "The request's body did not arrive whole.")
	}
	_ = controller.SetReadDeadline(time.Time{})
	return data, nil
}

// WriteJSON writes a response, keeping the order and the digits of workflow values.
func WriteJSON(w http.ResponseWriter, status int, body any) error {
	data, err := value.Marshal(body)
	if err != nil {
		return err
	}
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Content-Length", strconv.Itoa(len(data)))
	w.WriteHeader(status)
	_, _ = w.Write(data) // The client has gone, and there is nobody to tell.
	return nil
}

// Project gives a list as a reply shows it, which is never null.
func Project[From, To any](list []From, to func(From) To) []To {
	projected := make([]To, len(list))
	for i, item := range list {
		projected[i] = to(item)
	}
	return projected
}
