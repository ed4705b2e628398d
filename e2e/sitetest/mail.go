package sitetest

import (
	"testing"

	"madang/internal/mail"
	"madang/internal/mail/mailtest"
)

// Operations that send mail or use its links.
const (
	SetEmail             = `mutation($email: String, $password: String!) { setEmail(email: $email, password: $password) { user { email } } }`
	ConfirmEmail         = `mutation($token: String!) { confirmEmail(token: $token) { user { id } } }`
	RequestPasswordReset = `mutation($email: String!) { requestPasswordReset(email: $email) { accepted } }`
	ResetPassword        = `mutation($token: String!, $new: String!) { resetPassword(token: $token, newPassword: $new) { token user { id } } }`
)

// MailFlags are the flags for these settings.
func MailFlags(s mail.Settings) []string {
	return []string{"--smtp", s.SMTP, "--mail-from", s.MailFrom, "--public-url", s.PublicURL}
}

// StartWithMail is Start for a site that sends mail, to a server that the test can read.
func StartWithMail(t testing.TB, flags ...string) (*Site, *mailtest.Server) {
	inbox := mailtest.New(t)
	return Start(t, append(MailFlags(inbox.Settings()), flags...)...), inbox
}

// ConfirmEmail gives the user an address, by following the link in the next mail to it.
func (c *Client) ConfirmEmail(inbox *mailtest.Server, address string) {
	c.Ask(SetEmail, Vars{"email": address, "password": Password})
	c.Ask(ConfirmEmail, Vars{"token": inbox.Next(address).Token("/confirm")})
}

// APIToken is a program that acts as the user.
func (s *Front) APIToken(user *Client, readOnly bool) *Client {
	program := s.Guest()
	program.ID = user.ID
	program.Token = user.Ask(`mutation($input: CreateApiTokenInput!) { createApiToken(input: $input) { token } }`,
		Vars{"input": Vars{"name": "A program", "password": Password, "readOnly": readOnly}}).Get("createApiToken.token").Str
	return program
}
