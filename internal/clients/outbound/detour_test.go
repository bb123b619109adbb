package outbound_test

import (
	"encoding/pem"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"

	"github.com/weirflow/weir/internal/clients/outbound"
	"github.com/weirflow/weir/node"
)

func relay(from io.ReadWriteCloser, server *httptest.Server) {
	defer from.Close()
	to, err := net.Dial("tcp", server.Listener.Addr().String())
	if err != nil {
		return
	}
	go func() {
		_, _ = io.Copy(to, from)
		to.Close()
	}()
	_, _ = io.Copy(from, to)
}

// proxyTo tunnels to the test's own server, whatever it is asked for, and notes what that was.
func proxyTo(server *httptest.Server, asked chan<- string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if r.Method != http.MethodConnect || r.Header.Get("Proxy-Authorization") != "Basic YWRhOmh1c2g=" {
			w.WriteHeader(http.StatusProxyAuthRequired)
			return
		}
		asked <- r.RequestURI
		conn, _, _ := http.NewResponseController(w).Hijack()
		fmt.Fprint(conn, "HTTP/1.1 200 OK\r\n\r\n")
		relay(conn, server)
	}
}

func secured(t *testing.T, handler http.HandlerFunc) (server *httptest.Server, ca string) {
	server = httptest.NewUnstartedServer(handler)
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	server.StartTLS()
	t.Cleanup(server.Close)
	return server, string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}))
}

func TestAProxyIsNoWayRoundTheGuard(t *testing.T) {
	site, asked := httptest.NewServer(http.HandlerFunc(redirector)), make(chan string, 10)
	defer site.Close()
	n := newNetwork(t, proxyTo(site, asked))
	client := n.client(t, outbound.Config{AllowHosts: []string{"inside.test"}})
	const proxy = "http://ada:hush@other.test:3128"
	for _, c := range []struct{ url, proxy, code, asked string }{
		{"http://site.test/", proxy, "", publicIP + ":80"},
		{"http://inside.test/", proxy, "", "inside.test:80"},
		{"http://db.test/", proxy, "address_refused", ""},
		{"http://10.0.0.5/", proxy, "address_refused", ""},
		{"http://sub.site.test/?to=http://db.test/", proxy, "address_refused", publicIP + ":80"},
		{"http://site.test/", "http://ada:hush@db.test:3128", "address_refused", ""},
		{"http://site.test/", "other.test:3128", "invalid_parameter", ""},
	} {
		_, err := send(client, request(t, http.MethodGet, c.url, nil), node.HTTPOptions{Proxy: c.proxy})
		wantCode(t, err, c.code)
		var got string
		if len(asked) > 0 {
			got = <-asked
		}
		if got != c.asked || len(asked) > 0 {
			t.Errorf("%s: the proxy was asked for %q, want %q", c.url, got, c.asked)
		}
	}
	n.wantDialled(t, otherPublicIP+":3128", otherPublicIP+":3128", otherPublicIP+":3128")

	_, err := send(client, request(t, http.MethodGet, "http://site.test/", nil), node.HTTPOptions{Proxy: "http://ada:wrong@other.test"})
	if err == nil || !strings.Contains(err.Error(), "407") || strings.Contains(err.Error(), "wrong") {
		t.Errorf("a wrong password gave %v", err)
	}
	_, err = send(client, request(t, http.MethodGet, "http://site.test/", nil), node.HTTPOptions{Proxy: proxy, Admit: func(address *url.URL) error {
		if address.Host != "site.test" {
			return &node.Error{Code: "not_admitted"}
		}
		return nil
	}})
	wantCode(t, err, "not_admitted")
}

func TestAPrivateCAIsTrustedOnlyWhereItIsNamed(t *testing.T) {
	site, ca := secured(t, redirector)
	asked := make(chan string, 1)
	proxy, _ := secured(t, proxyTo(site, asked))
	client, err := outbound.New(outbound.Config{AllowHosts: []string{"127.0.0.1"}})
	if err != nil {
		t.Fatal(err)
	}
	defer client.Close()
	for _, c := range []struct {
		options node.HTTPOptions
		want    string
	}{
		{node.HTTPOptions{CA: ca}, "ok"},
		{node.HTTPOptions{CA: ca, Proxy: "https://ada:hush@" + proxy.Listener.Addr().String()}, "ok"},
		{node.HTTPOptions{}, "certificate"},
		{node.HTTPOptions{CA: "ca.pem"}, "PEM form"},
	} {
		if body, err := send(client, request(t, http.MethodGet, site.URL, nil), c.options); body != c.want && (err == nil || !strings.Contains(err.Error(), c.want)) {
			t.Errorf("got %q, %v, want %q", body, err, c.want)
		}
	}
	if len(asked) != 1 {
		t.Error("the proxy was not used")
	}
}

func TestASOCKSProxyIsToldTheCheckedAddress(t *testing.T) {
	site, asked := httptest.NewServer(http.HandlerFunc(redirector)), make(chan []byte, 1)
	defer site.Close()
	n := newNetwork(t, nil)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	n.server = &httptest.Server{Listener: listener}
	go func() {
		conn, err := listener.Accept()
		if err != nil {
			return
		}
		greeting, command := make([]byte, 3), make([]byte, 10)
		_, _ = io.ReadFull(conn, greeting)
		_, _ = conn.Write([]byte{5, 0})
		_, _ = io.ReadFull(conn, command)
		asked <- command
		_, _ = conn.Write([]byte{5, 0, 0, 1, 0, 0, 0, 0, 0, 0})
		relay(conn, site)
	}()
	body, err := send(n.client(t, outbound.Config{}), request(t, http.MethodGet, "http://site.test/", nil), node.HTTPOptions{Proxy: "socks5://other.test"})
	if body != "ok" {
		t.Fatalf("got %q, %v", body, err)
	} else if command := <-asked; net.IP(command[4:8]).String() != publicIP {
		t.Errorf("it was asked for %v", command)
	}
	n.wantDialled(t, otherPublicIP+":1080")
}
