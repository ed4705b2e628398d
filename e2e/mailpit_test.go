package e2e

import (
	"crypto/rand"
	"net/http"
	"net/url"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	st "madang/e2e/sitetest"
	"madang/internal/mail"
	"madang/internal/mail/mailtest"
)

// latestInMailpit waits for a mail, and gives it as Mailpit has decoded it.
func latestInMailpit(t *testing.T, to, subject string) mailtest.Mail {
	get := func(path string) st.Reply {
		return st.Visit(t, os.Getenv("MADANG_TEST_MAILPIT")).Request(http.MethodGet, path, "")
	}
	var id string
	st.Eventually(t, func(t *assert.CollectT) {
		newest := get("/api/v1/search?query=" + url.QueryEscape("to:"+to)).Body.Get("messages.0")
		require.Equal(t, subject, newest.Get("Subject").Str)
		id = newest.Get("ID").Str
	})
	message := get("/api/v1/message/" + id).Body
	return mailtest.Mail{Text: message.Get("Text").Str, HTML: message.Get("HTML").Str}
}

func TestLostPasswordIsResetThroughMailpit(t *testing.T) {
	t.Parallel()
	server := os.Getenv("MADANG_TEST_SMTP")
	if server == "" {
		t.Skip("needs Mailpit: scripts/servers start mailpit")
	}
	site := st.Start(t, st.MailFlags(mail.Settings{SMTP: server, MailFrom: "noreply@madang.example", PublicURL: mailtest.PublicURL})...)
	user, address := site.SignUp("봄날"), rand.Text()+"@madang.example"

	user.Ask(st.SetEmail, st.Vars{"email": "refused@madang.invalid", "password": st.Password})
	st.Eventually(t, func(t *assert.CollectT) { assert.Zero(t, site.Rows("account", "letters")) })
	assert.Contains(t, site.Logged(), "refused for good")

	user.Ask(st.SetEmail, st.Vars{"email": address, "password": st.Password})
	user.Ask(st.ConfirmEmail, st.Vars{"token": latestInMailpit(t, address, "[Madang] Confirm your address").Token("/confirm")})

	guest := site.Guest()
	guest.Header.Set("Accept-Language", "ko")
	guest.Ask(st.RequestPasswordReset, st.Vars{"email": address})
	got := latestInMailpit(t, address, "[Madang] 비밀번호 재설정")
	assert.Contains(t, got.Text, "봄날 계정")
	assert.Contains(t, got.HTML, "/reset#"+got.Token("/reset")+`"`)
	reset := guest.Ask(st.ResetPassword, st.Vars{"token": got.Token("/reset"), "new": "another password"})
	assert.Equal(t, user.ID, reset.Get("resetPassword.user.id").Str)
}
