package server

import (
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"strings"
	"time"

	"github.com/weirflow/weir/internal/clients/openid"
)

// The defaults.
const (
	DefaultListen = "127.0.0.1:8080"
	DefaultData   = "weir-data"
	DefaultGrace  = 25 * time.Second
)

const shortestAdminToken = 8

// plainPath needs no escaping in an address, a cookie or a page.
var plainPath = regexp.MustCompile(`^(/[\w~-][\w.~-]*)*$`)

// Config sets up a Server. Its zero fields take their defaults.
type Config struct {
	Data, DB, Key                          string
	AdminToken, PublicURL, FailureWorkflow string
	MaxRuns, MaxQueued, KeepRuns, KeepDays int
	Lease, GateExpiry, Wait, Grace         time.Duration
	// Adopt names a home that is gone, whose runs this process then takes.
	Adopt  string
	Linger time.Duration
	// TrustedProxies are addresses and ranges whose X-Forwarded-For is believed.
	TrustedProxies []string
	OIDC           openid.Settings
	// Paused keeps every run, schedule, listener and sweep at rest.
	Paused bool
	// Role is how the console lists the process: "server", or "worker".
	Role string
	// Getenv, unless nil, gives the OTEL_ variables that turn traces on.
	Getenv func(string) string
	// Clock is what schedules go by, for tests.
	Clock func() time.Time
}

func (c *Config) check() error {
	address, err := url.Parse(c.PublicURL)
	switch {
	case err != nil || address.Host == "" || address.Scheme != "http" && address.Scheme != "https" || !plainPath.MatchString(address.EscapedPath()) || strings.ContainsAny(c.PublicURL, "?#"):
		return fmt.Errorf("--public-url: the public URL %q is not of the form https://HOST or https://HOST/PATH", c.PublicURL)
	case c.AdminToken != "" && len(c.AdminToken) < shortestAdminToken:
		return fmt.Errorf("WEIR_ADMIN_TOKEN: the admin token must have at least %d characters", shortestAdminToken)
	case c.Lease != 0 && c.Lease < 100*time.Millisecond:
		return errors.New("--lease must be at least 100ms")
	}
	for name, limit := range map[string]int64{
		"max-runs": int64(c.MaxRuns), "max-queued": int64(c.MaxQueued), "keep-runs": int64(c.KeepRuns), "keep-days": int64(c.KeepDays),
		"gate-expiry": int64(c.GateExpiry), "max-wait": int64(c.Wait), "grace": int64(c.Grace), "agent-linger": int64(c.Linger),
	} {
		if limit < 0 {
			return fmt.Errorf("--%s is negative", name)
		}
	}
	return nil
}
