package mail

import (
	"cmp"
	"errors"
	netmail "net/mail"
	"net/netip"
	"net/url"
	"strconv"
	"strings"
)

// Settings is what the operator chooses. The tags make each a flag.
type Settings struct {
	SMTP      string `group:"Mail" name:"smtp" placeholder:"URL" help:"Send mail through this server: smtps://user:password@host:465, or smtp://user:password@host:587 for STARTTLS."`
	MailFrom  string `group:"Mail" placeholder:"ADDRESS" help:"The sender of the site's mail, such as noreply@example.com."`
	PublicURL string `group:"Mail" name:"public-url" placeholder:"URL" help:"Where people reach the site, such as https://example.com. Links in mail, feeds and sitemaps lead there."`
}

// Check refuses settings with which no mail could be sent, and names the flag.
func (s Settings) Check() error {
	_, err := New(s)
	return err
}

// The errors never quote a value, as a URL may hold a password.
var (
	errBadServer    = errors.New("--smtp must be smtps://[user:password@]host[:port] or smtp://[user:password@]host[:port], with special characters in a password percent-encoded")
	errBadFrom      = errors.New(`--smtp needs --mail-from, an address such as noreply@example.com or "Madang <noreply@example.com>"`)
	errBadPublicURL = errors.New("--public-url must be a URL such as https://example.com, with no user, query or fragment")
)

// server is a parsed --smtp.
type server struct {
	host, port     string
	user, password string
	// implicitTLS means that the connection starts with a handshake, and not with STARTTLS.
	implicitTLS bool
	isLoopback  bool
}

var defaultPorts = map[string]string{"smtp": "587", "smtps": "465"}

func parseServer(flag string) (server, error) {
	parsed, err := url.Parse(flag)
	if err != nil || defaultPorts[parsed.Scheme] == "" || parsed.Hostname() == "" ||
		strings.Trim(parsed.Path, "/")+parsed.RawQuery+parsed.Fragment != "" {
		return server{}, errBadServer
	}
	port := cmp.Or(parsed.Port(), defaultPorts[parsed.Scheme])
	if number, err := strconv.ParseUint(port, 10, 16); err != nil || number == 0 {
		return server{}, errBadServer
	}
	password, _ := parsed.User.Password()
	return server{
		host: parsed.Hostname(), port: port, user: parsed.User.Username(), password: password,
		implicitTLS: parsed.Scheme == "smtps", isLoopback: isLoopback(parsed.Hostname()),
	}, nil
}

func isLoopback(host string) bool {
	address, err := netip.ParseAddr(host)
	return strings.EqualFold(host, "localhost") || err == nil && address.IsLoopback()
}

func parseFrom(flag string) (*netmail.Address, error) {
	from, err := netmail.ParseAddress(flag)
	if err != nil {
		return nil, errBadFrom
	}
	return from, nil
}

func parsePublicURL(flag string) (*url.URL, error) {
	parsed, err := url.Parse(strings.TrimRight(flag, "/"))
	if err != nil || parsed.Scheme != "http" && parsed.Scheme != "https" || parsed.Hostname() == "" ||
		parsed.User != nil || strings.ContainsAny(flag, "?#") {
		return nil, errBadPublicURL
	}
	return parsed, nil
}
