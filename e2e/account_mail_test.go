package e2e

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	st "madang/e2e/sitetest"
	"madang/internal/admin/verify"
	"madang/internal/mail/mailtest"
)

const annsAddress = "ann@madang.example"

func TestMailFollowsTheRequestsLanguageAndNeverItsHost(t *testing.T) {
	t.Parallel()
	site, inbox := st.StartWithMail(t)
	ann := site.SignUp("ann")
	ann.Ask(`mutation { updateProfile(input: {displayName: "Ann\r\nBcc: bob@madang.example"}) { __typename } }`, nil)
	ann.ConfirmEmail(inbox, annsAddress)
	ann.Header.Set("Accept-Language", "ko-KR,ko;q=0.9,en-US;q=0.8,en;q=0.7,ja;q=0.6")
	ann.Ask(`{ viewer { id } }`, nil)

	guest := site.Guest()
	guest.Header.Set("X-Forwarded-Host", "elsewhere.example")
	guest.Ask(st.RequestPasswordReset, st.Vars{"email": annsAddress})

	got := inbox.Next(annsAddress)
	token := got.Token("/reset")
	assert.Equal(t, "[Madang] 비밀번호 재설정", got.Subject)
	assert.Contains(t, got.HTML, `href="`+mailtest.PublicURL+"/reset#"+token+`"`)
	assert.Empty(t, got.Header.Get("Bcc"))

	guest.Header.Set("User-Agent", "Mozilla/5.0 (X11; Linux x86_64; rv:140.0) Gecko/20100101 Firefox/140.0")
	guest.Token = guest.Ask(st.ResetPassword, st.Vars{"token": token, "new": "another password"}).Get("resetPassword.token").Str
	assert.JSONEq(t, `["Firefox, Linux"]`, guest.Ask(`{ sessions { name } }`, nil).Get("sessions.#.name").Raw)
}

func TestNoAddressOrLinkIsLogged(t *testing.T) {
	t.Parallel()
	site, inbox := st.StartWithMail(t)
	ann := site.SignUp("ann")
	ann.ConfirmEmail(inbox, annsAddress)
	inbox.Refuse(annsAddress, 550, [3]int{5, 1, 1})
	site.Guest().Ask(st.RequestPasswordReset, st.Vars{"email": annsAddress})
	st.Eventually(t, func(t *assert.CollectT) { assert.Contains(t, site.Logged(), "550 5.1.1") })
	assert.NotContains(t, site.Logged(), annsAddress)
	assert.NotContains(t, site.Logged(), inbox.To(annsAddress)[0].Token("/confirm"))
}

func TestOneClientCanAskForOnlySoMuchMail(t *testing.T) {
	t.Parallel()
	site, _ := st.StartWithMail(t, "--rate-limits=true", "--rate-mail-requests=2/1h", "--rate-mailbox=1/1h")
	request := func(from, email string) string {
		return site.GuestAt(from).Refusal(st.RequestPasswordReset, st.Vars{"email": email})
	}
	for i, want := range []string{"", "", "RATE_LIMITED"} {
		assert.Equal(t, want, request("192.0.2.1", fmt.Sprint(i, annsAddress)))
	}
	assert.Equal(t, "RATE_LIMITED", request("192.0.2.2", "0"+annsAddress), "the mailbox's allowance is the same for all")
	assert.Empty(t, request("192.0.2.2", annsAddress))
}

func TestAPITokenPostsButOpensNoCookieAndAReadOnlyOneChangesNothing(t *testing.T) {
	t.Parallel()
	site := st.Start(t)
	admin := site.Admin()
	writer, reader := site.APIToken(admin, false), site.APIToken(admin, true)
	article := writer.Post(site.General(), "by a program")
	assert.Equal(t, "admin", reader.Ask(`{ viewer { handle } }`, nil).Get("viewer.handle").Str)

	for _, program := range []*st.Client{writer, reader} {
		reply := site.Request(http.MethodPost, "/session", `{"token": "`+program.Token+`"}`)
		assert.Equal(t, http.StatusForbidden, reply.Status)
		assert.Empty(t, reply.Header.Get("Set-Cookie"))
	}
	two := reader.Send(`mutation($id: ID!) { a: likeArticle(articleId: $id) { __typename } b: signOut { __typename } }`, st.Vars{"id": article})
	assert.JSONEq(t, `[{"a":null,"b":null},["READ_ONLY","READ_ONLY"],[["a"],["b"]]]`, two.Get("[data,errors.#.extensions.reason,errors.#.path]").Raw)
}

func TestRebuildMakesAnAddressFindableAgainWithoutShowingIt(t *testing.T) {
	t.Parallel()
	site, inbox := st.StartWithMail(t)
	ann := site.SignUp("ann")
	ann.ConfirmEmail(inbox, annsAddress)
	site.Exec("account", "UPDATE emails SET address_key = 'another'")

	var found []string
	require.NoError(t, site.Verify(t.Context(), true, func(note verify.Note) {
		if note.Difference != nil {
			found = append(found, fmt.Sprint(note.Difference))
		}
	}))

	assert.Equal(t, []string{"wrong keys of addresses " + ann.ID + ": found 1, expected none"}, found)
	site.Guest().Ask(st.RequestPasswordReset, st.Vars{"email": annsAddress})
	assert.NotEmpty(t, inbox.Next(annsAddress).Token("/reset"))
}
