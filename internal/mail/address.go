package mail

import (
	"errors"
	"regexp"
	"strings"
	"unicode"

	"golang.org/x/net/idna"
)

const (
	// These two are SMTP's limits, in bytes.
	maxAddress   = 254
	maxLocalPart = 64

	atom  = "[A-Za-z0-9!#$%&'*+/=?^_`{|}~-]+"
	label = `[A-Za-z0-9](?:[A-Za-z0-9-]{0,61}[A-Za-z0-9])?`
)

var (
	addressPattern = regexp.MustCompile(`^` + atom + `(?:\.` + atom + `)*@(?:` + label + `\.)+` + label + `$`)
	errBadAddress  = errors.New("it is not a mail address")
)

// ParseAddress accepts a bare name@example.com, and gives a domain in another script as Punycode. It is
// stricter than net/mail, whose names, comments and quotes would give one mailbox many spellings.
func ParseAddress(typed string) (string, error) {
	local, domain, _ := strings.Cut(typed, "@")
	if strings.ContainsFunc(domain, func(r rune) bool { return r > unicode.MaxASCII }) {
		var err error
		if domain, err = idna.Lookup.ToASCII(domain); err != nil {
			return "", errBadAddress
		}
	}
	address := local + "@" + domain
	if len(local) > maxLocalPart || len(address) > maxAddress || !addressPattern.MatchString(address) {
		return "", errBadAddress
	}
	return address, nil
}
