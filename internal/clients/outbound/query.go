package outbound

import (
	"net/url"
	"slices"
	"strings"
)

// QueryWithout drops one parameter, and leaves the others in their order and spelling.
func QueryWithout(query, parameter string) string {
	return strings.Join(slices.DeleteFunc(strings.Split(query, "&"), func(pair string) bool {
		name, _, _ := strings.Cut(pair, "=")
		name, _ = url.QueryUnescape(name)
		return name == parameter
	}), "&")
}
