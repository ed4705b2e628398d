// Package mail writes the site's mail and hands it to an SMTP server.
//
// It keeps nothing. Whoever sends has a row for each mail that is owed, and tries again after RetryDelay
// unless the error is ErrRefused. No error of this package holds a recipient's address, so all may be logged.
package mail

import (
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net"
	netmail "net/mail"
	"net/url"
	"strings"
	"time"

	gomail "github.com/wneessen/go-mail"
)

const (
	// SendTimeout bounds one Send, from dialling to the server's last word.
	SendTimeout = 20 * time.Second
	// GiveUpAfter is the age at which a mail that still cannot be sent is dropped.
	GiveUpAfter = 5 * 24 * time.Hour

	minRetryDelay = 2 * time.Second
	maxRetryDelay = 5 * time.Minute

	codeSignInFirst = 530
)

// ErrRefused means that this mail will never be taken, and must not be tried again.
var ErrRefused = errors.New("the mail was refused for good")

// RetryDelay is how long to wait after failing to send a mail that has been owed for age.
func RetryDelay(age time.Duration) time.Duration {
	return min(max(age/4, minRetryDelay), maxRetryDelay)
}

// Sender sends mail. It is safe for concurrent use.
type Sender struct {
	server server
	from   *netmail.Address
	public *url.URL
	// roots is nil for the system's certificate authorities.
	roots *x509.CertPool
}

// New connects to nothing yet. It returns nil for a site that sends no mail.
func New(s Settings) (*Sender, error) {
	public, badPublic := parsePublicURL(s.PublicURL)
	switch {
	case s.PublicURL != "" && badPublic != nil:
		return nil, badPublic
	case s.SMTP == "" && s.MailFrom != "":
		return nil, errors.New("--mail-from needs --smtp")
	case s.SMTP == "":
		return nil, nil
	case s.PublicURL == "":
		return nil, errors.New("--smtp needs --public-url, for the links in mail")
	}
	server, badServer := parseServer(s.SMTP)
	from, badFrom := parseFrom(s.MailFrom)
	if err := cmp.Or(badServer, badFrom); err != nil {
		return nil, err
	}
	return &Sender{server: server, from: from, public: public}, nil
}

// Link is the public URL of a path that starts with a slash.
func (s *Sender) Link(path string) string { return s.public.String() + path }

// Send returns nil once the server has taken the mail.
func (s *Sender) Send(ctx context.Context, m Message) error {
	composed, err := s.compose(m)
	if err != nil {
		return fmt.Errorf("%w: %w", ErrRefused, err)
	}
	ctx, cancel := context.WithTimeout(ctx, SendTimeout)
	defer cancel()
	client, err := gomail.NewClient(s.server.host, s.options(ctx)...)
	if err != nil {
		return err
	}
	err = client.DialAndSendWithContext(ctx, composed)
	if composed.IsDelivered() {
		return nil // A failed goodbye is no reason to send it twice.
	}
	if failure, ok := errors.AsType[*gomail.SendError](err); ok {
		return describe(failure)
	}
	return fmt.Errorf("the mail server: %w", err)
}

func (s *Sender) options(send context.Context) []gomail.Option {
	secure := &tls.Config{ServerName: s.server.host, RootCAs: s.roots, MinVersion: tls.VersionTLS12}
	policy := gomail.TLSMandatory
	if s.server.implicitTLS {
		policy = gomail.NoTLS // That is, no STARTTLS: dial has done the handshake.
	} else if s.server.isLoopback {
		// Plain text would do here, so a local relay's self-signed certificate must do too.
		policy, secure.InsecureSkipVerify = gomail.TLSOpportunistic, true
	}
	dial := func(context.Context, string, string) (net.Conn, error) { return s.dial(send, secure) }
	options := []gomail.Option{
		gomail.WithDialContextFunc(dial), gomail.WithTLSPolicy(policy), gomail.WithTLSConfig(secure),
		gomail.WithHELO(s.public.Hostname()), gomail.WithTimeout(SendTimeout), gomail.WithoutNoop(), gomail.WithoutRset(),
	}
	if s.server.user == "" {
		return options
	}
	// The policy above has seen to it that a password travels under TLS, or stays on this machine.
	return append(options, gomail.WithUsername(s.server.user), gomail.WithPassword(s.server.password),
		gomail.WithOpportunisticSMTPAuth(gomail.SMTPAuthPlainNoEnc, gomail.SMTPAuthLoginNoEnc))
}

// dial ties the connection to ctx. go-mail heeds a context only while it dials, and leaves the connection
// open if STARTTLS or the sign-in fails.
func (s *Sender) dial(ctx context.Context, secure *tls.Config) (net.Conn, error) {
	conn, err := new(net.Dialer).DialContext(ctx, "tcp", net.JoinHostPort(s.server.host, s.server.port))
	if err != nil {
		return nil, err
	}
	context.AfterFunc(ctx, func() { conn.Close() })
	if !s.server.implicitTLS {
		return conn, nil
	}
	secured := tls.Client(conn, secure)
	return secured, secured.HandshakeContext(ctx)
}

// describe keeps the step and the codes, and drops the server's words, which often repeat the address.
func describe(failure *gomail.SendError) error {
	answer := "no answer"
	if failure.ErrorCode() != 0 {
		answer = strings.TrimSpace(fmt.Sprint(failure.ErrorCode(), " ", failure.EnhancedStatusCode()))
	}
	err := fmt.Errorf("the mail server gave %s on %s", answer, failure.Reason)
	if isFinal(failure) {
		return fmt.Errorf("%w: %w", ErrRefused, err)
	}
	return err
}

// isFinal is true only of a refusal of this one recipient or text. If the server refuses the site, as with
// "relay access denied", the operator can mend that, and the mail must still be there.
func isFinal(failure *gomail.SendError) bool {
	if failure.ErrorCode() < 500 {
		return false
	}
	refusesSite := failure.ErrorCode() == codeSignInFirst || strings.HasPrefix(failure.EnhancedStatusCode(), "5.7.")
	return failure.Reason == gomail.ErrSMTPDataClose || failure.Reason == gomail.ErrSMTPRcptTo && !refusesSite
}
