package e2e

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"golang.org/x/text/unicode/norm"

	st "madang/e2e/sitetest"
)

const accountUpdateProfile = `mutation($input: UpdateProfileInput!) { updateProfile(input: $input) { user { displayName bio } } }`

func TestSiteDescribesItself(t *testing.T) {
	t.Parallel()
	site := st.Start(t, "--site-name", "마당", "--time-zone", "Asia/Seoul")
	assert.JSONEq(t, `{"name":"마당","timeZone":"Asia/Seoul"}`, site.Guest().Ask(`{ site { name timeZone } }`, nil).Get("site").Raw)
}

func TestProfileUpdateKeepsOmittedFieldsAndClearsNullOnes(t *testing.T) {
	t.Parallel()
	alice := st.Start(t).SignUp("alice")
	for _, step := range []struct {
		input st.Vars
		want  string
	}{
		{st.Vars{"displayName": " Al ", "bio": " hi "}, `{"displayName":"Al","bio":"hi"}`},
		{st.Vars{}, `{"displayName":"Al","bio":"hi"}`},
		{st.Vars{"displayName": nil}, `{"displayName":"alice","bio":"hi"}`},
		{st.Vars{"bio": nil}, `{"displayName":"alice","bio":null}`},
	} {
		assert.JSONEq(t, step.want, alice.Ask(accountUpdateProfile, st.Vars{"input": step.input}).Get("updateProfile.user").Raw)
		assert.JSONEq(t, step.want, alice.Ask(`{ viewer { displayName bio } }`, nil).Get("viewer").Raw)
	}
}

func TestSpellingsOfAHandleAreOneAccount(t *testing.T) {
	t.Parallel()
	site := st.Start(t)
	const byHandle = `query($handle: String!) { user(handle: $handle) { id handle } }`
	for _, handle := range []struct{ typed, shown, other string }{
		{norm.NFD.String("한글"), "한글", "한글"},
		{" Alice ", "Alice", "ＡＬＩＣＥ"},
	} {
		user := site.SignUp(handle.typed)
		assert.Equal(t, "CONFLICT", site.Guest().Refusal(st.SignUp, st.Vars{"input": st.Vars{"handle": handle.other, "password": st.Password}}))
		assert.Equal(t, user.ID, site.SignIn(handle.other).ID)
		assert.Equal(t, handle.shown, site.Guest().Ask(byHandle, st.Vars{"handle": handle.other}).Get("user.handle").Str)
	}
	assert.JSONEq(t, `{"user":null}`, site.Guest().Ask(byHandle, st.Vars{"handle": "\u0430dmin"}).Raw)
}

func TestOneOfManySignUpsGetsTheHandle(t *testing.T) {
	t.Parallel()
	guest := st.Start(t).Guest()
	refusals := make([]string, 3)
	st.Together(3, func(i int) {
		refusals[i] = guest.Refusal(st.SignUp, st.Vars{"input": st.Vars{"handle": "alice", "password": st.Password}})
	})
	assert.ElementsMatch(t, []string{"", "CONFLICT", "CONFLICT"}, refusals)
}
