package api

import (
	"fmt"
	"net/http"
	"net/netip"
	"slices"
	"strings"
)

// Proxies are those whose X-Forwarded-For is believed.
type Proxies []netip.Prefix

// ParseProxies reads addresses and CIDR ranges.
func ParseProxies(texts []string) (proxies Proxies, err error) {
	for _, text := range texts {
		text = strings.TrimSpace(text)
		within, err := netip.ParsePrefix(text)
		if address, notOne := netip.ParseAddr(text); notOne == nil {
			within = netip.PrefixFrom(address.Unmap(), address.Unmap().BitLen())
		} else if err != nil {
			return nil, fmt.Errorf("%q is not an IP address, or a range such as 10.0.0.0/8", text)
		}
		proxies = append(proxies, within)
	}
	return proxies, nil
}

func (p Proxies) has(address netip.Addr) bool {
	return slices.ContainsFunc(p, func(within netip.Prefix) bool { return within.Contains(address) })
}

// sender is the nearest hop that is no trusted proxy. What the header has before it, that hop may have made up.
func (p Proxies) sender(req *http.Request) string {
	nearest, ok := hopAt(req.RemoteAddr)
	if !ok {
		return req.RemoteAddr
	}
	for _, text := range slices.Backward(strings.Split(strings.Join(req.Header.Values("X-Forwarded-For"), ","), ",")) {
		hop, ok := hopAt(strings.TrimSpace(text))
		if !ok || !p.has(nearest) {
			break
		}
		nearest = hop
	}
	return netip.AddrPortFrom(nearest, 0).String()
}

// hopAt takes an address with a port too, as some load balancers write it.
func hopAt(text string) (netip.Addr, bool) {
	address, err := netip.ParseAddr(text)
	if withPort, notSo := netip.ParseAddrPort(text); notSo == nil {
		address, err = withPort.Addr(), nil
	}
	return address.Unmap().WithZone(""), err == nil
}

// ServeHTTP routes a request as if it had come straight from its sender, to a server with no prefix.
func (r *Router) ServeHTTP(w http.ResponseWriter, req *http.Request) {
	prefix := r.Service.PathPrefix()
	if prefix == "" && len(r.Proxies) == 0 {
		r.mux.ServeHTTP(w, req)
		return
	}
	direct, address := *req, *req.URL
	direct.URL, direct.RemoteAddr = &address, r.Proxies.sender(req)
	if rest, has := strings.CutPrefix(address.Path, prefix); has && (rest == "" || rest[0] == '/') { // Or else the proxy has stripped it.
		address.Path, address.RawPath = "/"+strings.TrimPrefix(rest, "/"), strings.TrimPrefix(address.RawPath, prefix)
	}
	handler, _ := r.mux.Handler(&direct)
	if _, isRoute := handler.(http.HandlerFunc); !isRoute {
		w = underPrefix{w, prefix}
	}
	r.mux.ServeHTTP(w, &direct)
}

// underPrefix mends the redirects that the mux makes by itself, as for a doubled slash.
type underPrefix struct {
	http.ResponseWriter
	prefix string
}

func (w underPrefix) WriteHeader(status int) {
	if to := w.Header().Get("Location"); to != "" {
		w.Header().Set("Location", w.prefix+to)
	}
	w.ResponseWriter.WriteHeader(status)
}

// CheckPrefix refuses one that a route starts with, since a path would not tell whether it has been stripped.
func (r *Router) CheckPrefix() error {
	prefix := r.Service.PathPrefix()
	for _, route := range append(r.Routes(), Route{Path: "/assets/{file}"}) {
		fixed, _, isOpen := strings.Cut(route.Path, "{")
		if prefix != "" && (strings.HasPrefix(fixed+"/", prefix+"/") || isOpen && strings.HasPrefix(prefix, fixed)) {
			return fmt.Errorf("the path %s cannot be told from Weir's own %s; choose another", prefix, route.Path)
		}
	}
	return nil
}
