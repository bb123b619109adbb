// Package hostlist reads the lists of hosts that secrets and credentials are bound to.
// An entry is a name, which may start with "*.", or an address, either with an optional port.
package hostlist

import (
	"fmt"
	"net/netip"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Has reports whether an address is at one of the hosts.
func Has(hosts []string, address *url.URL) bool {
	host, port := strings.ToLower(address.Hostname()), address.Port()
	if port == "" {
		port = map[string]string{"http": "80", "https": "443"}[address.Scheme]
	}
	return slices.ContainsFunc(hosts, func(entry string) bool {
		wanted := url.URL{Host: strings.ToLower(entry)}
		suffix, anyName := strings.CutPrefix(wanted.Hostname(), "*.")
		return (wanted.Port() == "" || wanted.Port() == port) && (host == wanted.Hostname() || anyName && strings.HasSuffix(host, "."+suffix))
	})
}

// Check names the first entry that is not a host, in words for the user.
func Check(hosts []string) error {
	if i := slices.IndexFunc(hosts, func(entry string) bool { return !isHost(entry) }); i >= 0 {
		return fmt.Errorf("%q is not a host. Write api.example.com or *.example.com, with a port if you wish, and with no scheme or path", hosts[i])
	}
	return nil
}

var name = regexp.MustCompile(`^(\*\.)?[\w-]+(\.[\w-]+)*$`)

func isHost(entry string) bool {
	address := url.URL{Host: entry}
	if port, err := strconv.ParseUint(address.Port(), 10, 16); address.Port() != "" && (err != nil || port == 0) {
		return false
	} else if strings.HasPrefix(entry, "[") {
		_, err := netip.ParseAddr(address.Hostname())
		return err == nil
	}
	return name.MatchString(address.Hostname())
}
