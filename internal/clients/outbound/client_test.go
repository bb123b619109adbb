package outbound_test

import (
	"compress/gzip"
	"io"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/weirflow/weir/internal/clients/outbound"
	"github.com/weirflow/weir/internal/testkit"
	"github.com/weirflow/weir/node"
)

type mock http.HandlerFunc

func (m mock) RoundTrip(req *http.Request) (*http.Response, error) {
	recorder := httptest.NewRecorder()
	m(recorder, req)
	return recorder.Result(), nil
}

func TestAMockStandsInForTheNetwork(t *testing.T) {
	n := newNetwork(t, redirector)
	client := n.client(t, outbound.Config{Transport: mock(redirector)})
	if body, err := get(t, client, "https://unresolved.test/"); body != "ok" || err != nil {
		t.Errorf("got %q, %v", body, err)
	}
	_, err := get(t, client, chain("https://unresolved.test/", "http://10.0.0.5/"))
	wantCode(t, err, "address_refused")
	n.wantDialled(t)
}

// sized answers with as many bytes as its query says, sent as its path says.
func sized(w http.ResponseWriter, r *http.Request) {
	size, _ := strconv.Atoi(r.URL.RawQuery)
	var body io.Writer = w
	switch r.URL.Path {
	case "/announced":
		w.Header().Set("Content-Length", r.URL.RawQuery)
	case "/chunked":
		w.(http.Flusher).Flush()
	case "/packed":
		w.Header().Set("Content-Encoding", "gzip")
		packer := gzip.NewWriter(w)
		defer packer.Close()
		body = packer
	}
	_, _ = io.WriteString(body, strings.Repeat("x", size))
}

func TestABodyPastTheLimitIsAnError(t *testing.T) {
	testkit.Covers(t, "DUR-15")
	client := newNetwork(t, sized).client(t, outbound.Config{MaxBody: 1000})
	for _, path := range []string{"announced", "chunked", "packed"} {
		if body, err := get(t, client, "http://site.test/"+path+"?1000"); len(body) != 1000 || err != nil {
			t.Errorf("%s at the limit: %d bytes, %v", path, len(body), err)
		}
		_, err := get(t, client, "http://site.test/"+path+"?1001")
		wantCode(t, err, "response_too_large")
	}
	_, err := send(client, request(t, http.MethodHead, "http://site.test/announced?5000", nil), node.HTTPOptions{})
	wantCode(t, err, "")
}

func TestTheDefaultLimitIsStated(t *testing.T) {
	_, err := get(t, newNetwork(t, sized).client(t, outbound.Config{}), "http://site.test/announced?"+strconv.Itoa(32<<20+1))
	if err == nil || !strings.Contains(err.Error(), "32 MiB") {
		t.Errorf("got %v", err)
	}
}

func TestConcurrentCallsReuseTheirConnections(t *testing.T) {
	const callers = 64
	var together sync.WaitGroup
	n := newNetwork(t, func(http.ResponseWriter, *http.Request) {
		together.Done()
		together.Wait()
	})
	client := n.client(t, outbound.Config{})
	for range 3 {
		together.Add(callers)
		var calls sync.WaitGroup
		for range callers {
			calls.Go(func() {
				_, err := get(t, client, "http://site.test/")
				wantCode(t, err, "")
			})
		}
		calls.Wait()
	}
	if len(n.dialled) != callers {
		t.Errorf("three bursts of %d calls opened %d connections", callers, len(n.dialled))
	}
}
