package outbound_test

import (
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"testing"

	"github.com/weirflow/weir/internal/clients/outbound"
	"github.com/weirflow/weir/internal/testkit"
	"github.com/weirflow/weir/node"
)

// chain returns a URL that leads through each of the hops in turn.
func chain(hops ...string) string {
	if len(hops) == 1 {
		return hops[0]
	}
	return hops[0] + "?to=" + url.QueryEscape(chain(hops[1:]...))
}

func TestEveryHopIsChecked(t *testing.T) {
	testkit.Covers(t, "NET-2", "NET-3")
	n := newNetwork(t, redirector)
	client := n.client(t, outbound.Config{})
	for last, code := range map[string]string{
		"http://site.test/": "", "http://db.test/": "address_refused", "http://10.0.0.5/": "address_refused", "ftp://site.test/": "invalid_url",
	} {
		_, err := get(t, client, chain("http://site.test/", "http://other.test/", last))
		wantCode(t, err, code)
	}
	n.wantDialled(t, publicIP+":80", otherPublicIP+":80")
}

func TestANameThatTurnsPrivateBetweenHopsIsRefused(t *testing.T) {
	testkit.Covers(t, "NET-2")
	var n *network
	n = newNetwork(t, func(w http.ResponseWriter, r *http.Request) {
		n.point("site.test", "10.0.0.5")
		w.Header().Set("Connection", "close")
		redirector(w, r)
	})
	_, err := get(t, n.client(t, outbound.Config{}), chain("http://site.test/", "/next"))
	wantCode(t, err, "address_refused")
	n.wantDialled(t, publicIP+":80")
}

func TestFiveHopsAreFollowedWithOrWithoutTheGuard(t *testing.T) {
	testkit.Covers(t, "NET-3")
	client := newNetwork(t, redirector).client(t, outbound.Config{})
	for host, internal := range map[string]bool{"http://other.test/": false, "http://db.test/": true} {
		for hops, code := range map[int]string{5: "", 6: "too_many_redirects"} {
			target := chain(strings.Fields("http://site.test/" + strings.Repeat(" "+host, hops))...)
			_, err := send(client, request(t, http.MethodGet, target, nil), node.HTTPOptions{AllowInternal: internal})
			wantCode(t, err, code)
		}
		_, err := send(client, request(t, http.MethodGet, chain("http://site.test/", "ftp://site.test/"), nil), node.HTTPOptions{AllowInternal: internal})
		wantCode(t, err, "invalid_url")
	}
}

func TestARedirectedPostBecomesAGetWithNoReferer(t *testing.T) {
	testkit.Covers(t, "NET-3")
	client := newNetwork(t, func(w http.ResponseWriter, r *http.Request) {
		if status, err := strconv.Atoi(r.URL.Path[1:]); err == nil {
			http.Redirect(w, r, "/end", status)
			return
		} else if r.URL.Path == "/away" {
			http.Redirect(w, r, "http://other.test/end", http.StatusFound)
			return
		}
		body, _ := io.ReadAll(r.Body)
		fmt.Fprint(w, r.Method, string(body), r.Referer())
	}).client(t, outbound.Config{})
	for status, want := range map[string]string{"301": "GET", "302": "GET", "303": "GET", "307": "POSTdata", "308": "POSTdata"} {
		got, err := send(client, request(t, http.MethodPost, "http://site.test/"+status, strings.NewReader("data")), node.HTTPOptions{})
		if got != want || err != nil {
			t.Errorf("after %s the server saw %q (%v), want %q", status, got, err, want)
		}
	}
	if got, err := get(t, client, "http://site.test/away?key=1"); got != "GET" || err != nil {
		t.Errorf("another host saw %q (%v)", got, err)
	}
}

func TestARedirectCanBeTheResponse(t *testing.T) {
	n := newNetwork(t, redirector)
	req := request(t, http.MethodGet, chain("http://site.test/", "http://other.test/"), nil)
	body, err := send(n.client(t, outbound.Config{}), req, node.HTTPOptions{NoRedirects: true})
	if !strings.Contains(body, "Found") || err != nil {
		t.Errorf("got %q, %v", body, err)
	}
	n.wantDialled(t, publicIP+":80")
}

func TestCredentialsStayWithTheirOrigin(t *testing.T) {
	testkit.Covers(t, "NET-2")
	client := newNetwork(t, redirector).client(t, outbound.Config{Transport: mock(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Query().Has("to") {
			redirector(w, r)
			return
		}
		for _, name := range []string{"Accept", "Authorization", "Cookie", "X-Api-Key"} {
			fmt.Fprint(w, r.Header.Get(name))
		}
	})})
	const all, harmless = "Accept Authorization Cookie X-Api-Key ", "Accept "
	for hops, want := range map[string]string{
		"http://site.test/ /next":                               all,
		"http://site.test/ http://site.test:80/":                all,
		"http://site.test/ https://site.test/":                  all,
		"https://site.test/ http://site.test/":                  harmless,
		"http://site.test/ http://site.test:81/":                harmless,
		"http://site.test/ http://sub.site.test/":               harmless,
		"http://site.test/ http://other.test/":                  harmless,
		"http://site.test/ http://other.test/ http://site.test": harmless,
	} {
		req := request(t, http.MethodGet, chain(strings.Fields(hops)...), nil)
		for name := range strings.FieldsSeq(all) {
			req.Header.Set(name, name+" ")
		}
		if got, err := send(client, req, node.HTTPOptions{}); got != want || err != nil {
			t.Errorf("%s: the last hop saw %q (%v), want %q", hops, got, err, want)
		}
	}
}
