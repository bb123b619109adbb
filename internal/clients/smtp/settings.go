// Package smtp sends mail through the server that an operator has set up, which may be at a private address.
package smtp

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"net/mail"
	"net/netip"
	"regexp"
	"slices"
	"strconv"
)

// How a connection is protected.
const (
	StartTLS = "starttls"
	TLS      = "tls"
	None     = "none"
)

// Settings name a server and a sender. The zero value is no server.
type Settings struct {
	Host string
	// Port and Security each follow the other when unset. See [Settings.Effective].
	Port               int
	Security           string
	Username, Password string
	From               string
}

// FromEnvironment reads the variables WEIR_SMTP_HOST and so on.
func FromEnvironment(getenv func(string) string) Settings {
	port, err := strconv.Atoi(cmp.Or(getenv("WEIR_SMTP_PORT"), "0"))
	if err != nil {
		port = -1 // Check names it, once mail is needed.
	}
	return Settings{
		Host: getenv("WEIR_SMTP_HOST"), Port: port, Security: getenv("WEIR_SMTP_SECURITY"),
		Username: getenv("WEIR_SMTP_USERNAME"), Password: getenv("WEIR_SMTP_PASSWORD"), From: getenv("WEIR_SMTP_FROM"),
	}
}

var usualPorts = map[string]int{StartTLS: 587, TLS: 465, None: 25}

// Effective fills in the security and the port. Only mail that stays on this machine is unencrypted unasked.
func (s Settings) Effective() Settings {
	switch {
	case s.Security != "":
	case s.Port == usualPorts[TLS]:
		s.Security = TLS
	case s.isLocal():
		s.Security = None
	default:
		s.Security = StartTLS
	}
	s.Port = cmp.Or(s.Port, usualPorts[s.Security])
	return s
}

func (s Settings) isLocal() bool {
	return slices.Contains([]string{"localhost", "127.0.0.1", "::1"}, s.Host)
}

// Address is the host and the port in effect.
func (s Settings) Address() string { return net.JoinHostPort(s.Host, strconv.Itoa(s.Effective().Port)) }

var hostName = regexp.MustCompile(`^[\w.-]+$`)

// Check says what is wrong, without connecting.
func (s Settings) Check() error {
	s = s.Effective()
	_, notIP := netip.ParseAddr(s.Host)
	_, notSender := mail.ParseAddress(s.From)
	switch {
	case s.Host == "":
		return errors.New("the SMTP host is missing")
	case notIP != nil && !hostName.MatchString(s.Host):
		return errors.New("the SMTP host must be a name such as smtp.example.com, with no scheme or port")
	case usualPorts[s.Security] == 0:
		return fmt.Errorf("the SMTP security is %q, and must be %s, %s or %s", s.Security, StartTLS, TLS, None)
	case s.Port < 1 || s.Port > 65535:
		return errors.New("the SMTP port must be a number from 1 to 65535")
	case notSender != nil:
		return fmt.Errorf(`the SMTP sender (from) is %q, and must be an address such as "Weir <weir@example.com>"`, s.From)
	case (s.Username == "") != (s.Password == ""):
		return errors.New("an SMTP user name and its password are needed together")
	case s.Password != "" && s.Security == None && !s.isLocal():
		return fmt.Errorf("the SMTP password is not sent unencrypted, so the security must be %s or %s", StartTLS, TLS)
	}
	return nil
}
