// Package mailtest is an SMTP server inside a test, from which the test reads the mail that was sent.
package mailtest

import (
	"crypto/tls"
	"io"
	"log"
	"net"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/emersion/go-smtp"
	"github.com/stretchr/testify/require"

	"madang/internal/mail"
)

// PublicURL is where the links lead in mail that is sent with a Server's settings.
const PublicURL = "https://madang.example"

const (
	patience = 30 * time.Second
	poll     = 10 * time.Millisecond
)

// Server listens on loopback until its test ends.
type Server struct {
	t       testing.TB
	address string

	mu       sync.Mutex
	inbox    []Mail
	read     map[string]int
	attempts map[string]int
	refusals map[string]*smtp.SMTPError
}

// New starts a server without TLS.
func New(t testing.TB) *Server { return NewWithSTARTTLS(t, nil) }

// NewWithSTARTTLS starts a server that offers STARTTLS.
func NewWithSTARTTLS(t testing.TB, config *tls.Config) *Server {
	return serve(t, listen(t), config)
}

// NewWithTLS starts a server whose connections begin with a TLS handshake.
func NewWithTLS(t testing.TB, config *tls.Config) *Server {
	return serve(t, tls.NewListener(listen(t), config), nil)
}

func listen(t testing.TB) net.Listener {
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	require.NoError(t, err)
	return listener
}

func serve(t testing.TB, listener net.Listener, startTLS *tls.Config) *Server {
	s := &Server{
		t: t, address: listener.Addr().String(),
		read: map[string]int{}, attempts: map[string]int{}, refusals: map[string]*smtp.SMTPError{},
	}
	server := smtp.NewServer(smtp.BackendFunc(func(conn *smtp.Conn) (smtp.Session, error) { return &session{server: s, conn: conn}, nil }))
	server.TLSConfig, server.AllowInsecureAuth, server.ErrorLog = startTLS, true, log.New(io.Discard, "", 0)
	var serving sync.WaitGroup
	serving.Go(func() { _ = server.Serve(listener) }) // It ends with an error, once the listener is closed.
	t.Cleanup(func() {
		listener.Close()
		serving.Wait()
		server.Close()
	})
	return s
}

// Address is the server's host and port.
func (s *Server) Address() string { return s.address }

// Settings makes a site send its mail here.
func (s *Server) Settings() mail.Settings {
	return mail.Settings{SMTP: "smtp://" + s.address, MailFrom: "noreply@madang.example", PublicURL: PublicURL}
}

// Refuse answers each mail to an address with these codes, such as 451 and 4.3.0, until Accept.
func (s *Server) Refuse(to string, code int, enhanced [3]int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.refusals[strings.ToLower(to)] = &smtp.SMTPError{Code: code, EnhancedCode: enhanced, Message: "no mail for " + to}
}

// Accept undoes Refuse.
func (s *Server) Accept(to string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.refusals, strings.ToLower(to))
}

// Attempts counts how often an address has been named as a recipient, refused or not.
func (s *Server) Attempts(to string) int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.attempts[strings.ToLower(to)]
}

// To is all the mail that an address has got so far, in any letter case, the oldest first.
func (s *Server) To(to string) []Mail {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(s.inbox), func(m Mail) bool { return !strings.EqualFold(m.To, to) })
}

// Next waits for the oldest mail to an address that Next has not yet returned.
func (s *Server) Next(to string) Mail {
	s.t.Helper()
	s.mu.Lock()
	index := s.read[strings.ToLower(to)]
	s.read[strings.ToLower(to)]++
	s.mu.Unlock()
	require.Eventually(s.t, func() bool { return len(s.To(to)) > index }, patience, poll, "no mail came for %s", to)
	return s.To(to)[index]
}
