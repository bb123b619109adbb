package outbound_test

import (
	"net/http"
	"testing"
	"time"

	"github.com/weirflow/weir/internal/clients/outbound"
)

func TestRetryAfter(t *testing.T) {
	now := time.Date(2027, 1, 1, 12, 0, 0, 0, time.UTC)
	for text, want := range map[string]time.Duration{
		"90": 90 * time.Second, "Fri, 01 Jan 2027 12:01:30 GMT": 90 * time.Second, "Fri, 01 Jan 2027 11:00:00 GMT": 0, "": 0, "-5": 0, "soon": 0,
	} {
		if got := outbound.RetryAfter(http.Header{"Retry-After": {text}}, now); got != want {
			t.Errorf("%q gave %v, want %v", text, got, want)
		}
	}
}
