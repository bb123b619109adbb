package outbound

import (
	"fmt"
	"net/http"
	"net/url"
	"slices"

	"github.com/weirflow/weir/node"
)

const maxRedirects = 5

// harmlessHeaders are all that follow a redirect to another origin. A key may
// travel under any name, so a list of the secret ones would never be complete.
var harmlessHeaders = []string{"Accept", "Accept-Encoding", "Accept-Language", "Content-Type", "Range", "User-Agent"}

// followRedirect states the posture of NET-3. The route checks where a hop goes.
func followRedirect(next *http.Request, earlier []*http.Request) error {
	if len(earlier) > maxRedirects {
		return &node.Error{
			Code:    "too_many_redirects",
			Message: fmt.Sprintf("The request was redirected more than %d times, last to %s.", maxRedirects, next.URL.Host),
		}
	}
	first := earlier[0]
	if first.Header.Get("Referer") == "" {
		next.Header.Del("Referer")
	}
	elsewhere := func(hop *http.Request) bool { return !SameParty(first.URL, hop.URL) }
	if elsewhere(next) || slices.ContainsFunc(earlier, elsewhere) {
		for name := range next.Header {
			if !slices.Contains(harmlessHeaders, http.CanonicalHeaderKey(name)) {
				delete(next.Header, name)
			}
		}
	}
	return nil
}

// SameParty reports whether to has the origin of from, or is its move to https.
func SameParty(from, to *url.URL) bool {
	if plainName(from.Hostname()) != plainName(to.Hostname()) {
		return false
	}
	if from.Scheme == to.Scheme {
		return portOf(from) == portOf(to)
	}
	return to.Scheme == "https" && portOf(from) == "80" && portOf(to) == "443"
}
