package web_test

import (
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"testing"

	"github.com/weirflow/weir/web"
)

func request(t *testing.T, method, path, encoding string) *httptest.ResponseRecorder {
	t.Helper()
	r, w := httptest.NewRequestWithContext(t.Context(), method, path, http.NoBody), httptest.NewRecorder()
	r.Header.Set("Accept-Encoding", encoding)
	web.Handler().ServeHTTP(w, r)
	return w
}

func TestEveryAddressGivesThePageWithItsOwnNonce(t *testing.T) {
	seen := map[string]bool{}
	for _, path := range []string{"/", "/index.html", "/workflows/a.b", "/runs/1/"} {
		w := request(t, http.MethodGet, path, "")
		policy := w.Header().Get("Content-Security-Policy")
		nonce := regexp.MustCompile(`'nonce-(\w+)'`).FindStringSubmatch(policy)
		if w.Code != http.StatusOK || nonce == nil || strings.Contains(policy, "unsafe") {
			t.Fatalf("%s: status %d, policy %q", path, w.Code, policy)
		}
		if seen[nonce[1]] || !strings.Contains(w.Body.String(), `nonce="`+nonce[1]+`"`) {
			t.Errorf("%s: the nonce %s is used twice, or is not in the page", path, nonce[1])
		}
		seen[nonce[1]] = true
	}
}

func TestAssetsAreCompressedAndCached(t *testing.T) {
	script := regexp.MustCompile(`/assets/[\w-]+\.js`).FindString(request(t, http.MethodGet, "/", "").Body.String())
	header := request(t, http.MethodGet, script, "gzip").Header()
	if header.Get("Content-Encoding") != "gzip" || !strings.Contains(header.Get("Cache-Control"), "immutable") {
		t.Errorf("%s: %v", script, header)
	}
}

func TestWhatIsNoPageIsRefused(t *testing.T) {
	for _, c := range []struct {
		method, path string
		want         int
	}{
		{http.MethodGet, "/assets/gone.js", http.StatusNotFound},
		{http.MethodGet, "/assets/", http.StatusNotFound},
		{http.MethodPost, "/api/v9/runs", http.StatusNotFound},
		{http.MethodPost, "/", http.StatusMethodNotAllowed},
	} {
		if got := request(t, c.method, c.path, "").Code; got != c.want {
			t.Errorf("%s %s: got %d, want %d", c.method, c.path, got, c.want)
		}
	}
}
