package smtptest

import (
	"errors"
	"fmt"
	"io"
	"mime"
	"mime/multipart"
	"mime/quotedprintable"
	"net/mail"
	"net/textproto"
	"regexp"
	"strings"
)

// Message is one as its reader sees it. Lines end in "\n".
type Message struct {
	// Sender and Recipients are the envelope's.
	Sender     string      `json:"sender"`
	Recipients []string    `json:"recipients"`
	Header     mail.Header `json:"header"`
	Subject    string      `json:"subject"`
	Text       string      `json:"text"`
	HTML       string      `json:"html"`
}

var link = regexp.MustCompile(`https?://\S+`)

// Link is the last address in the text.
func (m Message) Link() string {
	links := append([]string{""}, link.FindAllString(m.Text, -1)...)
	return links[len(links)-1]
}

func (m *Message) parse(data string) error {
	read, err := mail.ReadMessage(strings.NewReader(data))
	if err != nil {
		return err
	}
	m.Header = read.Header
	for _, name := range []string{"From", "Date", "Message-Id", "Subject", "Mime-Version"} {
		if len(m.Header[name]) != 1 {
			return fmt.Errorf("the message has the header %s %d times", name, len(m.Header[name]))
		}
	}
	if m.Subject, err = new(mime.WordDecoder).DecodeHeader(m.Header.Get("Subject")); err != nil {
		return err
	}
	return m.readPart(textproto.MIMEHeader(m.Header), read.Body)
}

func (m *Message) readPart(header textproto.MIMEHeader, body io.Reader) error {
	kind, parameters, err := mime.ParseMediaType(header.Get("Content-Type"))
	if kind == "multipart/alternative" {
		for parts := multipart.NewReader(body, parameters["boundary"]); err == nil; {
			var part *multipart.Part
			if part, err = parts.NextRawPart(); errors.Is(err, io.EOF) {
				return nil
			} else if err == nil {
				err = m.readPart(part.Header, part)
			}
		}
		return err
	}
	target := map[string]*string{"text/plain": &m.Text, "text/html": &m.HTML}[kind]
	if target == nil || !strings.EqualFold(parameters["charset"], "utf-8") || header.Get("Content-Transfer-Encoding") != "quoted-printable" {
		return fmt.Errorf("a part is not text in quoted-printable UTF-8: %v", header)
	}
	text, err := io.ReadAll(quotedprintable.NewReader(body))
	*target = strings.TrimSuffix(strings.ReplaceAll(string(text), "\r\n", "\n"), "\n")
	return err
}
