package mailtest

import (
	"errors"
	"io"
	"mime"
	"mime/multipart"
	"net/mail"
	"regexp"
	"strings"
)

// Mail is one that has arrived, decoded.
type Mail struct {
	// To is the envelope's recipient.
	To                  string
	Header              mail.Header
	Subject, Text, HTML string
	// Login is "user:password" if the sender signed in.
	Login   string
	OverTLS bool
}

// Parse decodes a mail that has a text and an HTML part.
func Parse(source io.Reader) (Mail, error) {
	message, err := mail.ReadMessage(source)
	if err != nil {
		return Mail{}, err
	}
	subject, badSubject := new(mime.WordDecoder).DecodeHeader(message.Header.Get("Subject"))
	_, params, badType := mime.ParseMediaType(message.Header.Get("Content-Type"))
	parts := multipart.NewReader(message.Body, params["boundary"])
	text, badText := nextPart(parts)
	html, badHTML := nextPart(parts)
	return Mail{Header: message.Header, Subject: subject, Text: text, HTML: html}, errors.Join(badSubject, badType, badText, badHTML)
}

func nextPart(parts *multipart.Reader) (string, error) {
	part, err := parts.NextPart()
	if err != nil {
		return "", err
	}
	content, err := io.ReadAll(part)
	return strings.ReplaceAll(string(content), "\r\n", "\n"), err
}

// Token is what follows PublicURL, path and "#" in the text. It is empty if there is no such link.
func (m Mail) Token(path string) string {
	link := regexp.MustCompile(regexp.QuoteMeta(PublicURL+path) + `#[\w-]+`).FindString(m.Text)
	_, token, _ := strings.Cut(link, "#")
	return token
}
