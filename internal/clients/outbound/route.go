package outbound

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strconv"
	"time"

	"github.com/weirflow/weir/node"
)

const (
	// connectTimeout is shared among a host's addresses, so that a dead one
	// leaves time for the next.
	connectTimeout  = 20 * time.Second
	shortestAttempt = 2 * time.Second
)

// route carries single requests, and so each hop of a redirect, to the
// addresses that it permits.
type route struct {
	permits   func(host string, address netip.AddrPort) bool
	resolver  Resolver
	dialer    Dialer
	pool      *http.Transport
	transport http.RoundTripper
	// proxy may be nil.
	proxy *url.URL
}

func newRoute(config Config, permits func(string, netip.AddrPort) bool) *route {
	r := &route{permits: permits, resolver: config.Resolver, dialer: config.Dialer, transport: config.Transport}
	r.pool = newPool(r.dial)
	if r.transport == nil {
		r.transport = r.pool
	}
	return r
}

func (r *route) RoundTrip(req *http.Request) (*http.Response, error) {
	if err := r.checkURL(req.Context(), req.URL); err != nil {
		if req.Body != nil {
			req.Body.Close()
		}
		return nil, err
	}
	return r.transport.RoundTrip(req)
}

// check refuses now what a request would be refused for when it dials.
func (r *route) check(ctx context.Context, u *url.URL) error {
	err := r.checkURL(ctx, u)
	if err == nil && r.transport == r.pool {
		_, err = r.permitted(ctx, u.Hostname(), portOf(u))
	}
	return err
}

// checkURL refuses what can be refused without looking up a name.
func (r *route) checkURL(ctx context.Context, u *url.URL) error {
	if u.Scheme != "http" && u.Scheme != "https" {
		return invalidURL("Only http and https URLs can be called, not %.40q.", u.Scheme+":")
	}
	if u.Hostname() == "" {
		return invalidURL("The URL names no host.")
	}
	if !isAddress(u.Hostname()) {
		return nil
	}
	_, err := r.permitted(ctx, u.Hostname(), portOf(u))
	return err
}

func (r *route) dial(ctx context.Context, network, hostPort string) (net.Conn, error) {
	host, port, err := net.SplitHostPort(hostPort)
	if err != nil {
		return nil, err
	}
	addresses, err := r.permitted(ctx, host, port)
	if err != nil {
		return nil, err
	}
	var firstErr error
	for _, address := range addresses {
		attempt, cancel := context.WithTimeout(ctx, max(connectTimeout/time.Duration(len(addresses)), shortestAttempt))
		conn, err := r.dialer.DialContext(attempt, network, address.String())
		cancel()
		if err == nil {
			return conn, nil
		}
		firstErr = cmp.Or(firstErr, err)
	}
	return nil, firstErr
}

// permitted returns those of a host's addresses that may be dialled, one at least.
func (r *route) permitted(ctx context.Context, host, portText string) ([]netip.AddrPort, error) {
	port, err := parsePort(portText)
	if err != nil {
		return nil, invalidURL("The URL cannot be called: %v.", err)
	}
	found, err := r.resolve(ctx, host)
	if err != nil {
		return nil, err
	}
	var addresses []netip.AddrPort
	for _, ip := range found {
		if address := netip.AddrPortFrom(ip.Unmap(), port); r.permits(host, address) {
			addresses = append(addresses, address)
		}
	}
	if addresses == nil {
		return nil, refusal(host, portText, found[0].Unmap())
	}
	// IPv4 goes first, since a broken IPv6 route hangs where it should fail.
	slices.SortStableFunc(addresses, func(a, b netip.AddrPort) int { return a.Addr().BitLen() - b.Addr().BitLen() })
	return addresses, nil
}

func (r *route) resolve(ctx context.Context, host string) ([]netip.Addr, error) {
	if ip, err := netip.ParseAddr(host); err == nil {
		return []netip.Addr{ip}, nil
	}
	found, err := r.resolver.LookupNetIP(ctx, "ip", host)
	if err == nil && len(found) == 0 {
		err = &net.DNSError{Err: "no such host", Name: host, IsNotFound: true}
	}
	if err != nil {
		return nil, &net.OpError{Op: "dial", Net: "tcp", Err: err} // As net.Dialer reports it.
	}
	return found, nil
}

func isAddress(host string) bool {
	_, err := netip.ParseAddr(host)
	return err == nil
}

func portOf(u *url.URL) string {
	if u.Scheme == "https" {
		return cmp.Or(u.Port(), "443")
	}
	return cmp.Or(u.Port(), "80")
}

func parsePort(text string) (uint16, error) {
	port, err := strconv.ParseUint(text, 10, 16)
	if err != nil || port == 0 {
		return 0, fmt.Errorf("the port %.40q is not a number from 1 to 65535", text)
	}
	return uint16(port), nil
}

func invalidURL(format string, args ...any) error {
	return &node.Error{Code: "invalid_url", Message: fmt.Sprintf(format, args...)}
}

func refusal(host, port string, ip netip.Addr) error {
	subject := host + " is"
	if !isAddress(host) {
		subject = fmt.Sprintf("%s resolves to %s,", host, ip)
	}
	return &node.Error{
		Code: "address_refused",
		Message: fmt.Sprintf("The request was refused: %s a private or reserved address. To allow it, start Weir with --allow-host %s",
			subject, net.JoinHostPort(host, port)),
	}
}
