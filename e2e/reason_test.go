package e2e

import (
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	st "madang/e2e/sitetest"
)

func TestEveryMistakeOfAPersonHasItsReason(t *testing.T) {
	t.Parallel()
	site := st.Start(t)
	guest, admin, ann, troll := site.Guest(), site.Admin(), site.SignUp("ann"), site.SignUp("troll")
	admin.Ask(st.SetUserBanned, st.Vars{"id": troll.ID, "banned": true})
	input := func(fields st.Vars) st.Vars { return st.Vars{"input": fields} }
	flat := admin.Ask(st.CreateBoard, input(st.Vars{"slug": "flat", "name": "Flat", "maxCommentDepth": 1})).Get("createBoard.board.id").Str
	article := ann.Post(flat, "text")
	comment := ann.Comment(article, "", "text")
	post := func(field string, value any) st.Vars {
		fields := st.Vars{"boardId": flat, "body": "text", "idempotencyKey": "once"}
		fields[field] = value
		return input(fields)
	}
	ann.Ask(st.CreateArticle, post("body", "first"))
	join := func(handle, password string) st.Vars { return input(st.Vars{"handle": handle, "password": password}) }
	board := func(slug string, depth int) st.Vars {
		return input(st.Vars{"slug": slug, "name": "Name", "maxCommentDepth": depth})
	}
	edit := func(version int, body any) st.Vars {
		return input(st.Vars{"id": article, "expectedVersion": version, "body": body})
	}

	for _, c := range []struct {
		want  string
		by    *st.Client
		query string
		vars  st.Vars
	}{
		{"BLANK body", ann, st.CreateArticle, post("body", " \u3164")},
		{"BLANK displayName", ann, `mutation { updateProfile(input: {displayName: ""}) { __typename } }`, nil},
		{"REQUIRED body", ann, st.UpdateArticle, edit(1, nil)},
		{"TOO_SHORT password 8", guest, st.SignUp, join("bob", "short")},
		{"TOO_SHORT slug 2", admin, st.CreateBoard, board("a", 1)},
		{"TOO_LONG title 200", ann, st.CreateArticle, post("title", strings.Repeat("가", 201))},
		{"TOO_LONG title 200", ann, st.CreateArticle, post("title", strings.Repeat("가", 10_000))},
		{"TOO_LONG slug 40", admin, st.CreateBoard, board(strings.Repeat("a", 41), 1)},
		{"TOO_SMALL first 1", guest, `{ boards(first: 0) { __typename } }`, nil},
		{"TOO_LARGE maxCommentDepth 50", admin, st.CreateBoard, board("deep", 51)},
		{"TOO_MANY attachments 10", ann, st.CreateArticle, post("attachments", slices.Repeat([]st.Vars{{"url": "https://example.com/a"}}, 11))},
		{"TOO_DEEP parentId 1", ann, st.CreateComment, input(st.Vars{"articleId": article, "parentId": comment, "body": "text"})},
		{"BAD_CHARACTERS handle", guest, st.SignUp, join("a b", st.Password)},
		{"BAD_CHARACTERS slug", admin, st.CreateBoard, board("Upper", 1)},
		{"BAD_CHARACTERS body", ann, st.CreateArticle, post("body", "a\x00")},
		{"MIXED_SCRIPTS handle", guest, st.SignUp, join("\u0430nn", st.Password)},
		{"MIXED_DIRECTIONS handle", guest, st.SignUp, join("1שלום", st.Password)},
		{"BAD_URL url", ann, st.CreateArticle, post("attachments", []st.Vars{{"url": "http://example.com/a"}})},
		{"BAD_DATE date", guest, `{ hotArticles(date: "2026-02-30") { __typename } }`, nil},
		{"BAD_CURSOR after", guest, `{ boards(after: "?") { __typename } }`, nil},
		{"WRONG_PASSWORD currentPassword", ann, `mutation { changePassword(currentPassword: "x", newPassword: "long enough") { __typename } }`, nil},
		{"YOURSELF userId", ann, st.Follow, st.Vars{"id": ann.ID}},
		{"INVALID_REQUEST", guest, `{ nothing }`, nil},
		{"INVALID_REQUEST id", guest, st.Like, nil},
		{"SIGNED_OUT", guest, st.Like, st.Vars{"id": article}},
		{"WRONG_CREDENTIALS", guest, st.SignIn, st.Vars{"handle": "ann", "password": "not her password"}},
		{"BANNED", troll, st.Like, st.Vars{"id": article}},
		{"NOT_AUTHOR", admin, st.UpdateArticle, edit(1, "mine")},
		{"NOT_AUTHOR", troll, st.DeleteComment, st.Vars{"id": comment}},
		{"STAFF_ONLY", ann, `mutation($id: ID!, $to: ID!) { moveArticle(articleId: $id, boardId: $to) { __typename } }`, st.Vars{"id": article, "to": site.General()}},
		{"ADMINS_ONLY", ann, st.CreateBoard, board("mine", 1)},
		{"ROLE_TOO_LOW", ann, st.SetUserBanned, st.Vars{"id": admin.ID, "banned": true}},
		{"LAST_ADMIN", admin, st.SetUserRole, st.Vars{"id": admin.ID, "role": "MEMBER"}},
		{"NO_ARTICLE", ann, st.Like, st.Vars{"id": comment}},
		{"NO_COMMENT", ann, st.DeleteComment, st.Vars{"id": article}},
		{"NO_BOARD", ann, st.CreateArticle, post("boardId", article)},
		{"NO_USER", ann, st.Follow, st.Vars{"id": article}},
		{"TAKEN", guest, st.SignUp, join("ANN", st.Password)},
		{"TAKEN", admin, st.CreateBoard, board("flat", 1)},
		{"EDITED_MEANWHILE", ann, st.UpdateArticle, edit(7, "late")},
		{"KEY_REUSED", ann, st.CreateArticle, post("body", "second")},
	} {
		assert.Equal(t, c.want, c.by.Reason(c.query, c.vars), c.query)
	}
}

func TestLimitsOfTheGatewayComeWithTheirNumbers(t *testing.T) {
	t.Parallel()
	site := st.Start(t, "--max-root-fields=2", "--rate-limits=true", "--max-address-subscriptions=1", "--max-body-bytes=100000")
	guest := site.Guest()
	assert.Equal(t, "OPERATION_TOO_LARGE 2", guest.Reason(`{ a: site { name } b: site { name } c: site { name } }`, nil))
	assert.Equal(t, "REQUEST_TOO_LARGE 100000", guest.Reason(st.SignIn, st.Vars{"handle": strings.Repeat("a", 100_000)}))

	watch := `subscription { articleCounts(articleIds: ["` + site.Admin().Post(site.General(), "text") + `"]) { deleted } }`
	assert.Empty(t, guest.Subscribe(watch, nil).Next().Get("errors").Raw)
	refusal := guest.Subscribe(watch, nil).Next()
	assert.JSONEq(t, `["TOO_MANY_OPEN", 1]`, refusal.Get("errors.0.extensions.[reason,limit]").Raw)
}

func TestSessionRouteGivesReasons(t *testing.T) {
	t.Parallel()
	site := st.Start(t)
	for want, reply := range map[string]st.Reply{
		"SESSION_ENDED":      site.Request(http.MethodPost, "/session", `{"token": "unknown"}`),
		"INVALID_REQUEST":    site.Request(http.MethodPost, "/session", `{`),
		"ORIGIN_NOT_ALLOWED": site.Request(http.MethodPost, "/session", `{}`, "Origin: "+otherOrigin),
	} {
		assert.Equal(t, want, reply.Body.Get("errors.0.extensions.reason").Str)
	}
}

func TestEndedSessionIsFlaggedAndGuestsNeverShareTheFlag(t *testing.T) {
	t.Parallel()
	site := st.Start(t, "--guest-cache=true")
	cookie := signInBrowser(t, site)
	const ended = `{"data": {"viewer": null}, "extensions": {"sessionEnded": true}}`

	assert.JSONEq(t, `{"data": {"viewer": {"handle": "ann"}}}`, site.Request("POST", "/graphql", whoAmI, cookie).Text)
	signOut := site.Request("POST", "/graphql", `{"query": "mutation { signOut { __typename } }"}`, cookie)
	assert.False(t, signOut.Body.Get("extensions").Exists(), "the token was good when it came")

	// The clock stands still, so what the guest's first request stores is there for the second round.
	for range 2 {
		assert.JSONEq(t, ended, site.Request("POST", "/graphql", whoAmI, cookie).Text)
		byGet := site.Request("GET", "/graphql?query={viewer{handle}}", "", "Authorization: Bearer unknown")
		assert.JSONEq(t, ended, byGet.Text)
		assert.Equal(t, "no-store", byGet.Header.Get("Cache-Control"))

		assert.JSONEq(t, `{"data": {"viewer": null}}`, site.Request("POST", "/graphql", whoAmI).Text)
		assert.JSONEq(t, `{"data": {"viewer": null}}`, site.Request("GET", "/graphql?query={viewer{handle}}", "").Text)
	}
	write := site.Request("POST", "/graphql", `{"query": "mutation { signOut { __typename } }"}`, cookie).Body
	assert.JSONEq(t, `["SIGNED_OUT", true]`, write.Get("[errors.0.extensions.reason,extensions.sessionEnded]").Raw)
}
