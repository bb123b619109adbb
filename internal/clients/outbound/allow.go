package outbound

import (
	"errors"
	"fmt"
	"net"
	"net/netip"
	"regexp"
	"slices"
	"strings"

	"code.dny.dev/ssrf"
)

var public = ssrf.New()

// allowList holds the operator's exceptions to the guard.
type allowList []allowance

// allowance is a name, wherever it resolves to, or else a range of addresses.
type allowance struct {
	name      string
	addresses netip.Prefix
	port      uint16 // 0 is any.
}

// orPublic reports whether host may be reached at this address.
func (l allowList) orPublic(host string, address netip.AddrPort) bool {
	return public.SafeAddr(address.Addr()) == nil || slices.ContainsFunc(l, func(a allowance) bool {
		matches := a.addresses.Contains(address.Addr().WithZone("")) || a.name != "" && a.name == plainName(host)
		return matches && (a.port == 0 || a.port == address.Port())
	})
}

// hasName reports whether a name is allowed as such.
func (l allowList) hasName(host, port string) bool {
	number, _ := parsePort(port)
	return slices.ContainsFunc(l, func(a allowance) bool {
		return a.name != "" && a.name == plainName(host) && (a.port == 0 || a.port == number)
	})
}

func parseAllowList(entries []string) (allowList, error) {
	list := make(allowList, len(entries))
	for i, entry := range entries {
		var err error
		if list[i], err = parseAllowance(strings.TrimSpace(entry)); err != nil {
			return nil, fmt.Errorf("cannot allow the host %q: %w", entry, err)
		}
	}
	return list, nil
}

var (
	hostName         = regexp.MustCompile(`^[\w-]+(\.[\w-]+)*$`)
	errAllowanceForm = errors.New("write a name (db.internal), an address (10.0.0.5), either with a port (localhost:8080), or a range (10.0.0.0/8)")
)

func parseAllowance(entry string) (a allowance, err error) {
	if strings.Contains(entry, "/") {
		if a.addresses, err = netip.ParsePrefix(entry); err != nil {
			return a, errAllowanceForm
		}
		return a, nil
	}
	host, port, err := net.SplitHostPort(entry)
	if err != nil {
		host = strings.Trim(entry, "[]")
	} else if a.port, err = parsePort(port); err != nil {
		return a, err
	}
	if ip, err := netip.ParseAddr(host); err == nil {
		a.addresses = netip.PrefixFrom(ip.Unmap(), ip.Unmap().BitLen())
		return a, nil
	}
	if a.name = plainName(host); !hostName.MatchString(a.name) {
		return a, errAllowanceForm
	}
	return a, nil
}

func plainName(host string) string { return strings.ToLower(strings.TrimSuffix(host, ".")) }
