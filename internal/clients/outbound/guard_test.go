package outbound_test

import (
	"net"
	"net/http"
	"strings"
	"testing"

	"github.com/weirflow/weir/internal/clients/outbound"
	"github.com/weirflow/weir/internal/testkit"
	"github.com/weirflow/weir/node"
)

func TestPrivateAndReservedAddressesAreNeverDialled(t *testing.T) {
	testkit.Covers(t, "NET-1")
	n := newNetwork(t, redirector)
	client := n.client(t, outbound.Config{})
	for _, ip := range []string{
		"127.0.0.1", "0.0.0.0", "10.1.2.3", "172.16.0.1", "192.168.1.1", "169.254.1.1", "100.64.0.1", "224.0.0.1",
		"127.9.9.9", "0.1.2.3", "172.31.255.255", "192.0.0.1", "198.18.0.1", "240.0.0.1", "255.255.255.255", "fc00::1", "ff02::1",
		"::", "::1", "fd00::1", "fe80::1", "::ffff:10.0.0.1", "64:ff9b::a00:1", "2002:a00:1::",
	} {
		n.point("name.test", ip)
		for _, host := range []string{"name.test", ip} {
			_, err := get(t, client, "http://"+net.JoinHostPort(host, "8080"))
			wantCode(t, err, "address_refused")
		}
	}
	n.wantDialled(t)
}

func TestOnlyHTTPURLsAreCalled(t *testing.T) {
	testkit.Covers(t, "NET-1")
	n := newNetwork(t, redirector)
	client := n.client(t, outbound.Config{})
	for _, url := range []string{"ftp://site.test/", "file:///notes.txt", "site.test/page", "http:///page", "http://site.test:70000/"} {
		_, err := send(client, request(t, http.MethodGet, url, nil), node.HTTPOptions{AllowInternal: true})
		wantCode(t, err, "invalid_url")
	}
	n.wantDialled(t)
}

func TestTheAddressThatWasCheckedIsTheOneDialled(t *testing.T) {
	testkit.Covers(t, "NET-1")
	n := newNetwork(t, redirector)
	n.point("site.test", "10.0.0.5", publicIP)
	_, err := get(t, n.client(t, outbound.Config{}), "http://site.test:8443/")
	wantCode(t, err, "")
	n.wantDialled(t, publicIP+":8443")
	if n.lookups != 1 {
		t.Errorf("the name was looked up %d times", n.lookups)
	}
}

func TestTheNextAddressIsTriedWhenOneIsDead(t *testing.T) {
	testkit.Covers(t, "NET-1")
	n := newNetwork(t, redirector)
	n.point("site.test", "2606:2800::1", publicIP)
	n.dead = publicIP + ":80"
	_, err := get(t, n.client(t, outbound.Config{}), "http://site.test/")
	wantCode(t, err, "")
	n.wantDialled(t, publicIP+":80", "[2606:2800::1]:80")
}

func TestAnUnknownNameIsReported(t *testing.T) {
	_, err := get(t, newNetwork(t, redirector).client(t, outbound.Config{}), "http://nowhere.test/")
	if err == nil || !strings.Contains(err.Error(), "nowhere.test: no such host") {
		t.Errorf("got %v", err)
	}
}

func TestARefusalSaysHowToAllowTheHost(t *testing.T) {
	n := newNetwork(t, redirector)
	for _, url := range []string{"http://db.test:5984/?key=secret", "http://[fd00::1]/"} {
		_, err := get(t, n.client(t, outbound.Config{}), url)
		_, entry, found := strings.Cut(err.Error(), "--allow-host ")
		if !found || strings.Contains(err.Error(), "secret") {
			t.Fatalf("the refusal is %q", err)
		}
		_, err = get(t, n.client(t, outbound.Config{AllowHosts: []string{entry}}), url)
		wantCode(t, err, "")
	}
}

func TestAllowHosts(t *testing.T) {
	testkit.Covers(t, "NET-1")
	for _, c := range []struct{ allow, url, code string }{
		{"db.test", "http://db.test:81", ""},
		{" DB.test. ", "http://db.test", ""},
		{"db.test", "http://10.0.0.5", "address_refused"},
		{"test", "http://db.test", "address_refused"},
		{"db.test:81", "http://db.test:81", ""},
		{"db.test:81", "http://db.test", "address_refused"},
		{"10.0.0.5", "http://db.test", ""},
		{"10.0.0.5", "http://10.0.0.6", "address_refused"},
		{"10.0.0.5:81", "http://10.0.0.5:82", "address_refused"},
		{"10.0.0.0/24", "http://db.test", ""},
		{"10.0.0.0/24", "http://10.0.1.1", "address_refused"},
		{"127.0.0.1", "http://localhost", ""},
		{"::1", "http://[::1]:81", ""},
		{"[::1]", "http://localhost", ""},
		{"fd00::/8", "http://[fd00::7]", ""},
	} {
		t.Run(c.allow+" "+c.url, func(t *testing.T) {
			_, err := get(t, newNetwork(t, redirector).client(t, outbound.Config{AllowHosts: []string{c.allow}}), c.url)
			wantCode(t, err, c.code)
		})
	}
}

func TestAMalformedAllowedHostIsRefused(t *testing.T) {
	for _, entry := range []string{"", "*", "*.test", "http://db.test", "db.test:http", "db.test:0", "10.0.0.0/33", "a b"} {
		if _, err := outbound.New(outbound.Config{AllowHosts: []string{entry}}); err == nil || !strings.Contains(err.Error(), entry) {
			t.Errorf("%q gave %v", entry, err)
		}
	}
}

func TestAConnectionOpenedWithoutTheGuardServesNoGuardedRequest(t *testing.T) {
	testkit.Covers(t, "NET-1", "NET-3")
	client := newNetwork(t, redirector).client(t, outbound.Config{})
	_, err := send(client, request(t, http.MethodGet, "http://db.test/", nil), node.HTTPOptions{AllowInternal: true})
	wantCode(t, err, "")
	_, err = get(t, client, "http://db.test/")
	wantCode(t, err, "address_refused")
}
