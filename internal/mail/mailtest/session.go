package mailtest

import (
	"io"
	"strings"

	"github.com/emersion/go-sasl"
	"github.com/emersion/go-smtp"
)

// session is one connection to a Server.
type session struct {
	server    *Server
	conn      *smtp.Conn
	login, to string
}

func (*session) Reset()                               {}
func (*session) Logout() error                        { return nil }
func (*session) Mail(string, *smtp.MailOptions) error { return nil }
func (*session) AuthMechanisms() []string             { return []string{sasl.Plain} }

func (s *session) Auth(string) (sasl.Server, error) {
	return sasl.NewPlainServer(func(_, user, password string) error {
		s.login = user + ":" + password
		return nil
	}), nil
}

func (s *session) Rcpt(to string, _ *smtp.RcptOptions) error {
	s.server.mu.Lock()
	defer s.server.mu.Unlock()
	s.server.attempts[strings.ToLower(to)]++
	if refusal := s.server.refusals[strings.ToLower(to)]; refusal != nil {
		return refusal
	}
	s.to = to
	return nil
}

func (s *session) Data(source io.Reader) error {
	received, err := Parse(source)
	if err != nil {
		return err
	}
	received.To, received.Login = s.to, s.login
	_, received.OverTLS = s.conn.TLSConnectionState()
	s.server.mu.Lock()
	defer s.server.mu.Unlock()
	s.server.inbox = append(s.server.inbox, received)
	return nil
}
