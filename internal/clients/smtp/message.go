package smtp

import (
	"cmp"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"net/mail"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	gomail "github.com/wneessen/go-mail"
	"golang.org/x/net/idna"

	"github.com/weirflow/weir/node"
)

// The limits of one message. Those on headers keep each line within SMTP's 998 bytes.
const (
	mostRecipients = 100
	longestSubject = 900
	longestName    = 200
	longestAddress = 254
	largestBody    = 10 << 20
)

func compose(email node.Email, sender *mail.Address) (*gomail.Msg, error) {
	switch recipients := len(email.To) + len(email.CC) + len(email.BCC); {
	case recipients == 0:
		return nil, node.Invalid("The message has no recipient.")
	case max(recipients, len(email.ReplyTo)) > mostRecipients:
		return nil, node.Invalid("A message may have at most %d recipients.", mostRecipients)
	case utf8.RuneCountInString(email.Subject) > longestSubject:
		return nil, node.Invalid("A subject may have at most %d characters.", longestSubject)
	case len(email.Text)+len(email.HTML) > largestBody:
		return nil, node.Invalid("A message's text and HTML may together have at most %d MiB.", largestBody>>20)
	}
	from := *cmp.Or(email.From, sender)
	from.Address = cmp.Or(from.Address, sender.Address)
	m := gomail.NewMsg(gomail.WithNoDefaultUserAgent())
	for _, field := range []struct {
		header    gomail.AddrHeader
		addresses []*mail.Address
	}{
		{gomail.HeaderFrom, []*mail.Address{&from}}, {gomail.HeaderTo, email.To}, {gomail.HeaderCc, email.CC},
		{gomail.HeaderBcc, email.BCC}, {gomail.HeaderReplyTo, email.ReplyTo},
	} {
		checked := make([]*mail.Address, len(field.addresses))
		for i, given := range field.addresses {
			var err error
			if checked[i], err = checkAddress(given); err != nil {
				return nil, err
			}
		}
		if len(checked) > 0 {
			m.SetAddrHeaderFromMailAddress(field.header, checked...)
		}
	}
	m.Subject(literal(oneLine(email.Subject)))
	key := sha256.Sum256([]byte(cmp.Or(email.Key, rand.Text())))
	_, domain := splitAddress(m.GetFrom()[0].Address)
	m.SetMessageIDWithValue(fmt.Sprintf("%x@%s", key[:16], domain))
	m.SetGenHeader("Auto-Submitted", "auto-generated") // So that no absence note answers it.
	if email.Text != "" || email.HTML == "" {
		m.AddAlternativeString(gomail.TypeTextPlain, email.Text)
	}
	if email.HTML != "" {
		m.AddAlternativeString(gomail.TypeTextHTML, email.HTML)
	}
	return m, nil
}

func splitAddress(address string) (user, domain string) {
	at := strings.LastIndex(address, "@")
	return address[:at+1], address[at+1:]
}

// checkAddress writes the domain in ASCII, which every server takes.
func checkAddress(given *mail.Address) (*mail.Address, error) {
	given = cmp.Or(given, &mail.Address{})
	user, domain := splitAddress(given.Address)
	domain, err := idna.Lookup.ToASCII(domain)
	checked := &mail.Address{Address: user + domain}
	read, unreadable := mail.ParseAddress(checked.String())
	if err != nil || unreadable != nil || read.Address != checked.Address || len(checked.Address) > longestAddress {
		return nil, node.Invalid("%.100q is not an email address.", given.Address)
	} else if utf8.RuneCountInString(given.Name) > longestName {
		return nil, node.Invalid("The name of %s has more than %d characters.", given.Address, longestName)
	}
	checked.Name = oneLine(given.Name)
	return checked, nil
}

// oneLine has a space for each run of line breaks, which no header can hold.
func oneLine(text string) string {
	return strings.Join(strings.FieldsFunc(text, unicode.IsControl), " ")
}

// literal encodes text that looks encoded, which a reader would otherwise decode into other text.
func literal(text string) string {
	if !strings.Contains(text, "=?") {
		return text
	}
	const runesInWord = 11 // A word has at most 75 bytes.
	var words []string
	for part := range slices.Chunk([]rune(text), runesInWord) {
		words = append(words, "=?UTF-8?b?"+base64.StdEncoding.EncodeToString([]byte(string(part)))+"?=")
	}
	return strings.Join(words, " ")
}
