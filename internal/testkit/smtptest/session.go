package smtptest

import (
	"bufio"
	"crypto/tls"
	"encoding/base64"
	"fmt"
	"net"
	"regexp"
	"strings"

	"github.com/weirflow/weir/internal/clients/smtp"
)

// session is one connection, as RFC 5321 has it.
type session struct {
	*Server
	conn                         net.Conn
	in                           *bufio.Reader
	greeted, encrypted, signedIn bool
	envelope                     Message
}

const longestLine = 998

var (
	mailFrom = regexp.MustCompile(`^MAIL FROM:<([!-~]+)>$`)
	rcptTo   = regexp.MustCompile(`^RCPT TO:<([!-~]+)>$`)
	sevenBit = regexp.MustCompile(`^[\t -~]*$`)
)

func (s *Server) serve(conn net.Conn) {
	defer conn.Close()
	c := &session{Server: s, conn: conn, in: bufio.NewReader(conn)}
	if s.options.Security == smtp.TLS {
		c.encrypt()
	}
	for reply := "220 localhost ESMTP"; reply != HangUp; {
		c.say(reply)
		line, ok := c.read()
		if !ok {
			return
		} else if reply = c.scripted(line); reply == "" {
			reply = c.obey(line)
		}
	}
}

func (c *session) scripted(command string) string {
	if c.options.Reply == nil {
		return ""
	}
	return c.options.Reply(command)
}

func (c *session) encrypt() {
	c.conn = tls.Server(c.conn, c.secure)
	c.in, c.encrypted, c.greeted = bufio.NewReader(c.conn), true, false
}

func (c *session) say(reply string) {
	if reply != "" {
		_, _ = c.conn.Write([]byte(reply + "\r\n")) // The next read notices.
	}
}

func (c *session) read() (line string, ok bool) {
	line, err := c.in.ReadString('\n')
	if err != nil {
		return "", false
	}
	if line, ok = strings.CutSuffix(line, "\r\n"); !ok || len(line) > longestLine || !sevenBit.MatchString(line) {
		c.fault(fmt.Errorf("the line %q is too long, is not 7-bit text, or lacks its CRLF", line))
		return "", false
	}
	return line, true
}

func (c *session) obey(line string) (reply string) {
	mustEncrypt := c.options.Security != "" && !c.encrypted
	switch from, to := mailFrom.FindStringSubmatch(line), rcptTo.FindStringSubmatch(line); {
	case line == "QUIT":
		c.say("221 Bye")
		return HangUp
	case line == "RSET":
		c.envelope = Message{}
	case line == "*":
		return "501 Cancelled"
	case strings.HasPrefix(line, "EHLO "):
		if c.greeted = true; mustEncrypt {
			return "250-localhost\r\n250 STARTTLS"
		}
		return "250-localhost\r\n250 AUTH PLAIN"
	case !c.greeted:
		return c.refuse(line)
	case line == "STARTTLS" && mustEncrypt:
		c.say("220 Go ahead")
		c.encrypt()
		return ""
	case mustEncrypt:
		return "530 Must issue a STARTTLS command first"
	case strings.HasPrefix(line, "AUTH PLAIN "):
		if c.signedIn = line[len("AUTH PLAIN "):] == base64.StdEncoding.EncodeToString([]byte("\x00"+c.options.Username+"\x00"+c.options.Password)); !c.signedIn {
			return "535 Authentication failed"
		}
		return "235 Welcome"
	case c.options.Username != "" && !c.signedIn:
		return "530 Authentication required"
	case from != nil && c.envelope.Sender == "":
		c.envelope.Sender = from[1]
	case to != nil && c.envelope.Sender != "":
		c.envelope.Recipients = append(c.envelope.Recipients, to[1])
	case line == "DATA" && c.envelope.Recipients != nil:
		c.say("354 Go ahead")
		return c.take()
	default:
		return c.refuse(line)
	}
	return "250 OK"
}

func (c *session) refuse(line string) string {
	c.fault(fmt.Errorf("the command %q is unknown, or out of order", line))
	return "503 Bad sequence of commands"
}

func (c *session) take() (reply string) {
	var data strings.Builder
	for line, ok := c.read(); line != "."; line, ok = c.read() {
		if !ok {
			return HangUp
		}
		data.WriteString(strings.TrimPrefix(line, ".") + "\r\n")
	}
	m := c.envelope
	c.envelope = Message{}
	if err := m.parse(data.String()); err != nil {
		c.fault(err)
		return "554 Not a message"
	}
	if reply = c.scripted("."); reply == "" || reply == HangUp {
		c.keep(m)
	}
	if reply == "" {
		return "250 Queued"
	}
	return reply
}
