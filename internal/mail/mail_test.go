package mail_test

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"io"
	"maps"
	"net"
	"net/http/httptest"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"madang/internal/mail"
	"madang/internal/mail/mailtest"
)

const ann = "ann@madang.example"

var greeting = mail.Message{To: ann, Site: "Madang", Language: mail.English, Subject: "Hello", Body: []mail.Paragraph{{Text: "Hello."}}}

func senderTo(t *testing.T, url string) *mail.Sender {
	sender, err := mail.New(mail.Settings{SMTP: url, MailFrom: "noreply@madang.example", PublicURL: mailtest.PublicURL + "/"})
	require.NoError(t, err)
	return sender
}

// certificate is valid for 127.0.0.1, and trusted only by its roots.
func certificate() (*tls.Config, *x509.CertPool) {
	server, roots := httptest.NewTLSServer(nil), x509.NewCertPool()
	defer server.Close()
	roots.AddCert(server.Certificate())
	return &tls.Config{Certificates: server.TLS.Certificates, MinVersion: tls.VersionTLS12}, roots
}

func TestMailHasBothPartsAndOneClickUnsubscribe(t *testing.T) {
	t.Parallel()
	inbox := mailtest.New(t)
	sender := senderTo(t, inbox.Settings().SMTP)
	require.NoError(t, sender.Send(t.Context(), mail.Message{
		To: ann, Site: "마당", Language: mail.Korean, Subject: "새 댓글", Unsubscribe: sender.Link("/unsubscribe?a=1&b=2"),
		Body:   []mail.Paragraph{{Text: "<b>봄날</b>", Quote: "one\n<script>", Link: sender.Link("/a/1"), Label: "보기"}},
		Footer: []mail.Paragraph{{Text: "Small print"}},
	}))

	got := inbox.Next(ann)
	assert.Equal(t, "새 댓글", got.Subject)
	assert.Equal(t, "<b>봄날</b>\n> one\n> <script>\n보기:\nhttps://madang.example/a/1\n\n-- \n마당\nSmall print\n", got.Text)
	for _, want := range []string{`lang="ko"`, "&lt;b&gt;봄날", "&lt;script&gt;", `<a href="https://madang.example/a/1">보기</a>`, "Small print"} {
		assert.Contains(t, got.HTML, want)
	}
	from, err := got.Header.AddressList("From")
	require.NoError(t, err)
	assert.Equal(t, "마당", from[0].Name)
	assert.Equal(t, "<https://madang.example/unsubscribe?a=1&b=2>", got.Header.Get("List-Unsubscribe"))
	assert.Equal(t, "List-Unsubscribe=One-Click", got.Header.Get("List-Unsubscribe-Post"))
}

func TestLineBreakAddsNoHeader(t *testing.T) {
	t.Parallel()
	inbox := mailtest.New(t)
	sender := senderTo(t, inbox.Settings().SMTP)
	require.NoError(t, sender.Send(t.Context(), greeting))
	usual := slices.Collect(maps.Keys(inbox.Next(ann).Header))

	for _, lineBreak := range []string{"\r\n", "\n", "\r", "\u2028", "\r\n\r\n"} {
		extra := lineBreak + "Bcc: bob@madang.example"
		named := greeting
		named.Site, named.Subject, named.Body = "Madang"+extra, "Ann"+extra, []mail.Paragraph{{Text: "Ann" + extra}}
		require.NoError(t, sender.Send(t.Context(), named))
		got := inbox.Next(ann)
		assert.ElementsMatch(t, usual, slices.Collect(maps.Keys(got.Header)))
		assert.Equal(t, "Ann Bcc: bob@madang.example", got.Subject)

		addressed, linked := greeting, greeting
		addressed.To, linked.Unsubscribe = ann+extra, sender.Link("/")+extra
		require.ErrorIs(t, sender.Send(t.Context(), addressed), mail.ErrRefused)
		require.ErrorIs(t, sender.Send(t.Context(), linked), mail.ErrRefused)
	}
	assert.Zero(t, inbox.Attempts("bob@madang.example"))
}

func TestOnlyARefusalOfTheRecipientIsFinalAndNoErrorNamesThem(t *testing.T) {
	t.Parallel()
	inbox := mailtest.New(t)
	sender := senderTo(t, inbox.Settings().SMTP)
	for _, c := range []struct {
		code     int
		enhanced [3]int
		isFinal  bool
	}{{550, [3]int{5, 1, 1}, true}, {451, [3]int{4, 3, 0}, false}, {554, [3]int{5, 7, 1}, false}, {530, [3]int{5, 5, 1}, false}} {
		inbox.Refuse(ann, c.code, c.enhanced)
		err := sender.Send(t.Context(), greeting)
		require.Error(t, err)
		assert.NotContains(t, err.Error(), ann)
		if c.isFinal {
			assert.ErrorIs(t, err, mail.ErrRefused)
		} else {
			assert.NotErrorIs(t, err, mail.ErrRefused)
		}
	}
}

func TestSilentServerIsLeftWhenTheContextEnds(t *testing.T) {
	t.Parallel()
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	require.NoError(t, err)
	defer listener.Close()
	sender, sent := senderTo(t, "smtp://"+listener.Addr().String()), make(chan error)
	ctx, cancel := context.WithCancel(t.Context())
	go func() { sent <- sender.Send(ctx, greeting) }()
	conn, err := listener.Accept()
	require.NoError(t, err)
	defer conn.Close()

	cancel()

	require.NoError(t, conn.SetDeadline(time.Now().Add(mail.SendTimeout/2)))
	_, err = conn.Read(make([]byte, 1))
	require.ErrorIs(t, err, io.EOF, "the sender hangs up")
	err = <-sent
	require.Error(t, err)
	assert.NotErrorIs(t, err, mail.ErrRefused)
}

func TestServerElsewhereGetsMailAndPasswordOnlyUnderTrustedTLS(t *testing.T) {
	t.Parallel()
	config, roots := certificate()
	for name, c := range map[string]struct {
		inbox                         *mailtest.Server
		scheme                        string
		isRemote, isTrusted, getsMail bool
	}{
		"STARTTLS":              {mailtest.NewWithSTARTTLS(t, config), "smtp", true, true, true},
		"TLS":                   {mailtest.NewWithTLS(t, config), "smtps", true, true, true},
		"no STARTTLS":           {mailtest.New(t), "smtp", true, true, false},
		"untrusted STARTTLS":    {mailtest.NewWithSTARTTLS(t, config), "smtp", true, false, false},
		"untrusted TLS":         {mailtest.NewWithTLS(t, config), "smtps", false, false, false},
		"plain loopback":        {mailtest.New(t), "smtp", false, false, true},
		"self-signed, loopback": {mailtest.NewWithSTARTTLS(t, config), "smtp", false, false, true},
	} {
		sender := senderTo(t, c.scheme+"://site:p%40ss@"+c.inbox.Address())
		sender.Trust(x509.NewCertPool())
		if c.isTrusted {
			sender.Trust(roots)
		}
		if c.isRemote {
			sender.PretendRemote()
		}
		err := sender.Send(t.Context(), greeting)
		if !c.getsMail {
			require.Error(t, err, name)
			assert.NotErrorIs(t, err, mail.ErrRefused, name)
			assert.Zero(t, c.inbox.Attempts(ann), name)
			continue
		}
		require.NoError(t, err, name)
		got := c.inbox.Next(ann)
		assert.Equal(t, "site:p@ss", got.Login, name)
		assert.Equal(t, name != "plain loopback", got.OverTLS, name)
	}
}
