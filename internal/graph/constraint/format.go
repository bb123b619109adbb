package constraint

import (
	"net/mail"
	"net/netip"
	"net/url"
	"regexp"
	"time"

	"github.com/weirflow/weir/value"
)

// formats are those that are checked. Any other is a hint to the editor (CFG-12).
var formats = map[string]func(string) bool{
	"email": func(s string) bool {
		address, err := mail.ParseAddress(s)
		return err == nil && address.Address == s
	},
	"uri": func(s string) bool {
		u, err := url.Parse(s)
		return err == nil && u.IsAbs()
	},
	"url": func(s string) bool {
		u, err := url.Parse(s)
		return err == nil && u.IsAbs() && u.Host != ""
	},
	"date":      isTime(time.DateOnly),
	"time":      isTime(time.TimeOnly, "15:04:05Z07:00", "15:04"),
	"date-time": isTime(time.RFC3339),
	"uuid":      regexp.MustCompile(`^(?i)[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$`).MatchString,
	"ipv4":      isAddress(netip.Addr.Is4),
	"ipv6":      isAddress(netip.Addr.Is6),
}

// checkFormat lets empty text pass, since a form saves an untouched field so.
func checkFormat(argument, v any) string {
	text, _ := v.(string)
	name := value.Text(argument)
	if valid, known := formats[name]; known && text != "" && !valid(text) {
		return "must be a valid " + name
	}
	return ""
}

func isTime(layouts ...string) func(string) bool {
	return func(s string) bool {
		for _, layout := range layouts {
			if _, err := time.Parse(layout, s); err == nil {
				return true
			}
		}
		return false
	}
}

func isAddress(ofFamily func(netip.Addr) bool) func(string) bool {
	return func(s string) bool {
		address, err := netip.ParseAddr(s)
		return err == nil && ofFamily(address)
	}
}
