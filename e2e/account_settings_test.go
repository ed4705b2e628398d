package e2e

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	st "madang/e2e/sitetest"
)

func TestChangedSettingsHoldAtOnceInAnotherProcess(t *testing.T) {
	t.Parallel()
	first, second := st.StartPair(t)
	const name = `{ site { name } }`
	assert.Equal(t, "Madang", second.Guest().Ask(name, nil).Get("site.name").Str)

	first.Admin().Ask(`mutation { updateSite(input: {name: "마당", signUp: CLOSED}) { __typename } }`, nil)

	assert.Equal(t, "SIGN_UP_CLOSED", second.Guest().Reason(st.SignUp, st.Vars{"input": st.Vars{"handle": "ann", "password": st.Password}}))
	assert.Equal(t, "마당", second.Guest().Ask(name, nil).Get("site.name").Str)
}

func TestNewAccountCannotFloodAtTheDefaultRates(t *testing.T) {
	t.Parallel()
	site := st.Start(t, "--rate-limits=true")
	newcomer, admin, board := site.SignUp("newcomer"), site.Admin(), site.General()
	var article string
	for i := range 6 {
		article = admin.Post(board, fmt.Sprint("staff are never new ", i))
	}
	for flag, c := range map[string]struct {
		allowed int
		query   string
		input   st.Vars
	}{
		"--rate-first-day-posts":    {5, st.CreateArticle, st.Vars{"boardId": board, "body": "text"}},
		"--rate-first-day-comments": {12, st.CreateComment, st.Vars{"articleId": article, "body": "text"}},
	} {
		for range c.allowed {
			newcomer.Ask(c.query, st.Vars{"input": c.input})
		}
		assert.Contains(t, newcomer.Send(c.query, st.Vars{"input": c.input}).Get("errors.0.message").Str, flag)
	}
}
