package outbound

import (
	"bufio"
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/base64"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"time"

	"golang.org/x/net/proxy"

	"github.com/weirflow/weir/node"
)

const mostDetours = 64

// detour names a route with a proxy or certificates of its own. Each has its own pool.
type detour struct {
	unguarded bool
	proxy, ca string
}

func (c *Client) routeFor(options node.HTTPOptions) (*route, error) {
	direct := c.guarded
	if options.AllowInternal {
		direct = c.unguarded
	}
	if options.Proxy == "" && options.CA == "" {
		return direct, nil
	}
	key := detour{options.AllowInternal, options.Proxy, options.CA}
	if known, ok := c.detours.Get(key); ok {
		return known, nil
	}
	r, trust := newRoute(c.config, direct.permits), &tls.Config{}
	var err error
	if options.CA != "" {
		if trust.RootCAs, err = Trusting(options.CA); err != nil {
			return nil, err
		}
		r.pool.TLSClientConfig = trust.Clone()
	}
	if options.Proxy != "" {
		if r.proxy, err = ParseProxy(options.Proxy); err != nil {
			return nil, err
		}
		r.pool.DialContext = tunnel{r, c.allowed, trust}.dial
	}
	c.detours.Add(key, r)
	return r, nil
}

// Trusting returns the system's certificates and these.
func Trusting(pem string) (*x509.CertPool, error) {
	pool, err := x509.SystemCertPool()
	if err != nil {
		pool = x509.NewCertPool()
	}
	if !pool.AppendCertsFromPEM([]byte(pem)) {
		return nil, node.Invalid("The CA certificate is not in PEM form, whose first line is -----BEGIN CERTIFICATE-----.")
	}
	return pool, nil
}

var proxyPorts = map[string]string{"http": "80", "https": "443", "socks5": "1080"}

// ParseProxy gives an address that has a port. Its error leaves out the text, which may hold a password.
func ParseProxy(text string) (*url.URL, error) {
	address, err := url.Parse(text)
	if err != nil || proxyPorts[address.Scheme] == "" || address.Hostname() == "" {
		return nil, node.Invalid("The proxy is not an address such as http://proxy.example:3128. Its scheme is http, https or socks5.")
	}
	address.Host = net.JoinHostPort(address.Hostname(), cmp.Or(address.Port(), proxyPorts[address.Scheme]))
	return address, nil
}

// tunnel dials through a route's proxy. The proxy is told the address that the
// guard has checked, never a name that it might resolve otherwise, and it reads
// no request, in which a Host header could send it elsewhere (NET-2).
type tunnel struct {
	route   *route
	allowed allowList
	trust   *tls.Config
}

func (t tunnel) dial(ctx context.Context, network, target string) (net.Conn, error) {
	host, port, err := net.SplitHostPort(target)
	if err != nil {
		return nil, err
	}
	if !t.allowed.hasName(host, port) { // The operator trusts such a name wherever it resolves to.
		addresses, err := t.route.permitted(ctx, host, port)
		if err != nil {
			return nil, err
		}
		target = addresses[0].String()
	}
	ctx, cancel := context.WithTimeout(ctx, connectTimeout)
	defer cancel()
	conn, err := t.route.dial(ctx, network, t.route.proxy.Host)
	if err != nil {
		return nil, err
	}
	defer context.AfterFunc(ctx, func() { _ = conn.SetDeadline(time.Unix(1, 0)) })()
	through, err := t.open(conn, target)
	if err != nil {
		conn.Close()
		return nil, &net.OpError{Op: "dial", Net: network, Err: fmt.Errorf("the proxy %s: %w", t.route.proxy.Host, err)}
	}
	return through, nil
}

func (t tunnel) open(conn net.Conn, target string) (net.Conn, error) {
	address := t.route.proxy
	switch address.Scheme {
	case "socks5":
		socks, err := proxy.FromURL(address, connected{conn})
		if err != nil {
			return nil, err
		}
		return socks.Dial("tcp", target)
	case "https":
		trust := t.trust.Clone()
		trust.ServerName = address.Hostname()
		conn = tls.Client(conn, trust)
	}
	req := &http.Request{Method: http.MethodConnect, URL: &url.URL{Opaque: target}, Host: target, Header: http.Header{"User-Agent": {"Weir"}}}
	if address.User != nil {
		password, _ := address.User.Password()
		req.Header.Set("Proxy-Authorization", "Basic "+base64.StdEncoding.EncodeToString([]byte(address.User.Username()+":"+password)))
	}
	if err := req.Write(conn); err != nil {
		return nil, err
	}
	resp, err := http.ReadResponse(bufio.NewReader(io.LimitReader(conn, mostHeaderBytes)), req) //nolint:bodyclose // Its body is the tunnel.
	if err == nil && resp.StatusCode/100 != 2 {
		err = fmt.Errorf("it answered %d %s", resp.StatusCode, http.StatusText(resp.StatusCode))
	}
	return conn, err
}

// connected hands a SOCKS client the connection that the guard has made.
type connected struct{ conn net.Conn }

func (c connected) Dial(string, string) (net.Conn, error) { return c.conn, nil }
