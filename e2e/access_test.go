package e2e

import (
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	st "madang/e2e/sitetest"
)

func TestEveryMutationByEveryKindOfViewer(t *testing.T) {
	t.Parallel()
	site := st.Start(t)
	admin, board := site.Admin(), site.General()
	stranger, owner, banned, moderator, target := site.SignUp("stranger"), site.SignUp("owner"), site.SignUp("banned"), site.SignUp("keeper"), site.SignUp("target")
	admin.Ask(st.SetUserRole, st.Vars{"id": moderator.ID, "role": "MODERATOR"})
	setBanned := func(state bool) { admin.Ask(st.SetUserBanned, st.Vars{"id": banned.ID, "banned": state}) }
	setBanned(true)
	viewers := []*st.Client{site.Guest(), stranger, owner, banned, moderator, admin}
	names := []string{"a guest", "a stranger", "the owner", "a banned owner", "a moderator", "an admin"}

	hide := admin.Ask(hideMutation, st.Vars{"ids": []string{owner.Post(board, "hidden")}}).Get("done.action.id").Str
	empty := admin.NewBoard("empty")

	const ok, in, no = "", "UNAUTHENTICATED", "FORBIDDEN"
	anyone, members := [6]string{}, [6]string{in, ok, ok, no, ok, ok}
	authors, authorsAndStaff := [6]string{in, no, ok, no, no, no}, [6]string{in, no, ok, no, ok, ok}
	staff, admins := [6]string{in, no, no, no, ok, ok}, [6]string{in, no, no, no, no, ok}
	const bad, wrong, unknown = "BAD_USER_INPUT token", "BAD_USER_INPUT password", "NOT_FOUND"
	needsLink := [6]string{bad, bad, bad, bad, bad, bad}
	cases := []struct {
		call string
		want [6]string
	}{
		{`signUp(input: {handle: "new_UNIQUE", password: "PASSWORD"})`, anyone},
		{`signIn(handle: "banned", password: "PASSWORD")`, anyone},
		{`recordView(articleId: "ARTICLE")`, anyone},
		{`changePassword(currentPassword: "PASSWORD", newPassword: "PASSWORD")`, [6]string{in, ok, ok, ok, ok, ok}},
		{`setEmail(email: null, password: "PASSWORD")`, members},
		{`createApiToken(input: {name: "A program", password: "PASSWORD"})`, members},
		{`endSession(id: "none")`, [6]string{in, unknown, unknown, unknown, unknown, unknown}},
		{`requestPasswordReset(email: "ann@madang.example")`, anyone},
		{`createPasswordReset(userId: "TARGET")`, admins},
		{`confirmEmail(token: "none")`, needsLink},
		{`resetPassword(token: "none", newPassword: "PASSWORD")`, needsLink},
		{`updateProfile(input: {bio: "hello"})`, members},
		{`createArticle(input: {boardId: "BOARD", body: "hello"})`, members},
		{`createComment(input: {articleId: "ARTICLE", body: "hello"})`, members},
		{`likeArticle(articleId: "ARTICLE")`, members},
		{`unlikeArticle(articleId: "ARTICLE")`, members},
		{`likeComment(commentId: "COMMENT")`, members},
		{`unlikeComment(commentId: "COMMENT")`, members},
		{`moveArticle(articleId: "ARTICLE", boardId: "BOARD")`, staff},
		{`followUser(userId: "TARGET")`, members},
		{`unfollowUser(userId: "TARGET")`, members},
		{`blockUser(userId: "TARGET")`, members},
		{`unblockUser(userId: "TARGET")`, members},
		{`markNotificationsRead`, [6]string{in, ok, ok, ok, ok, ok}},
		{`setMailedNotifications(kinds: [])`, [6]string{in, ok, ok, ok, ok, ok}},
		{`setMailedNotifications(kinds: [REPLY])`, members},
		{`updateArticle(input: {id: "ARTICLE", expectedVersion: 1, body: "edited"})`, authors},
		{`updateComment(input: {id: "COMMENT", expectedVersion: 1, body: "edited"})`, authors},
		{`deleteArticle(id: "ARTICLE")`, authorsAndStaff},
		{`deleteComment(id: "COMMENT")`, authorsAndStaff},
		{`setUserBanned(userId: "TARGET", banned: true)`, staff},
		{`reportPost(input: {postId: "COMMENT", reason: SPAM})`, members},
		{`dismissReports(postId: "ARTICLE")`, staff},
		{`hidePosts(input: {postIds: ["ARTICLE", "COMMENT"]})`, staff},
		{`approvePosts(postIds: ["ARTICLE"])`, staff},
		{`setArticleLocked(articleId: "ARTICLE", locked: true)`, staff},
		{`setArticlePinned(articleId: "ARTICLE", pinned: true)`, staff},
		{`banUser(input: {userId: "TARGET"})`, staff},
		{`undoModeration(id: "ACTION")`, staff},
		{`deleteBoard(id: "EMPTY")`, admins},
		{`setUserRole(userId: "TARGET", role: MEMBER)`, admins},
		{`createBoard(input: {slug: "new-UNIQUE", name: "New"})`, admins},
		{`updateBoard(input: {id: "BOARD", name: "Renamed"})`, admins},
		{`updateSite(input: {description: "Ours"})`, admins},
		{`createInvite`, staff},
		{`revokeInvite(code: "INVITE")`, staff},
		{`deleteAccount(password: "not the password", deletePosts: true)`, [6]string{in, wrong, wrong, wrong, wrong, wrong}},
		{`signOut`, [6]string{in, ok, ok, ok, ok, ok}},
	}

	invite := admin.Ask(`mutation { createInvite { code } }`, nil).Get("createInvite.code").Str
	tried := map[string]bool{}
	for _, c := range cases {
		name, _, _ := strings.Cut(c.call, "(")
		tried[name] = true
		for i, by := range viewers {
			var article, comment string
			if strings.Contains(c.call, "ARTICLE") || strings.Contains(c.call, "COMMENT") {
				// The banned user tries what they wrote before the ban, so that only the ban is in the way.
				author := owner
				if by == banned {
					author = banned
					setBanned(false)
				}
				article = author.Post(board, "hello")
				comment = author.Comment(article, "", "hello")
				setBanned(true)
			}
			call := strings.NewReplacer("ARTICLE", article, "COMMENT", comment, "BOARD", board, "TARGET", target.ID,
				"ACTION", hide, "EMPTY", empty, "PASSWORD", st.Password, "INVITE", invite, "UNIQUE", fmt.Sprint(i)).Replace(c.call)
			assert.Equal(t, c.want[i], by.Refusal("mutation { "+call+" { __typename } }", nil), "%s by %s", name, names[i])
		}
	}
	all := site.Guest().Ask(`{ __schema { mutationType { fields { name } } } }`, nil).Get("__schema.mutationType.fields.#.name")
	assert.ElementsMatch(t, st.Strings(all), slices.Collect(maps.Keys(tried)), "a new mutation needs a row")
}

func TestLostRightsHoldOnEveryGatewayAndEndSubscriptions(t *testing.T) {
	t.Parallel()
	first, second := st.StartPair(t, "--session-recheck=50ms")
	admin := first.Admin()
	article := admin.Post(first.General(), "hello")

	for handle, c := range map[string]struct {
		revoke          func(user *st.Client)
		refusal, viewer string
	}{
		"signs_out": {func(user *st.Client) { user.Ask(`mutation { signOut { __typename } }`, nil) }, "UNAUTHENTICATED", "null"},
		"changes_password": {func(*st.Client) {
			first.SignIn("changes_password").Ask(`mutation($old: String!) {
				changePassword(currentPassword: $old, newPassword: "another password") { __typename } }`, st.Vars{"old": st.Password})
		}, "UNAUTHENTICATED", "null"},
		"ends_session": {func(*st.Client) {
			other := first.SignIn("ends_session")
			other.Ask(`mutation($id: ID!) { endSession(id: $id) { __typename } }`, st.Vars{"id": other.Ask(`{ sessions { id } }`, nil).Get("sessions.1.id").Str})
		}, "UNAUTHENTICATED", "null"},
		"api_token": {func(program *st.Client) {
			token := admin.Ask(`mutation($id: ID!) { createPasswordReset(userId: $id) { token } }`, st.Vars{"id": program.ID}).Get("createPasswordReset.token").Str
			first.Guest().Ask(st.ResetPassword, st.Vars{"token": token, "new": "another password"})
		}, "UNAUTHENTICATED", "null"},
		"is_banned": {func(user *st.Client) { admin.Ask(st.SetUserBanned, st.Vars{"id": user.ID, "banned": true}) }, "FORBIDDEN", `{"banned":true}`},
	} {
		user := first.SignUp(handle)
		if handle == "api_token" {
			user = first.APIToken(user, false)
		}
		elsewhere := user.On(second)
		require.True(t, elsewhere.Ask(`{ viewer { banned } }`, nil).Get("viewer").IsObject())
		counts := elsewhere.Subscribe(liveCounts, st.Vars{"ids": []string{article}})
		counts.Until(liveLikes, "0")

		c.revoke(user)

		st.Eventually(t, func(t *assert.CollectT) {
			assert.Equal(t, c.viewer, elsewhere.Ask(`{ viewer { banned } }`, nil).Get("viewer").Raw, handle)
		})
		assert.Equal(t, c.refusal, elsewhere.Refusal(st.Like, st.Vars{"id": article}), handle)
		counts.Until("errors.0.extensions.code", `"UNAUTHENTICATED"`)
		assert.False(t, counts.Next().Exists(), handle)
	}
}

func TestPublicPortReachesNothingInternal(t *testing.T) {
	t.Parallel()
	site := st.Start(t)
	site.Settle() // A first start has backfills, which make calls.
	cost := site.Measure(func() {
		for _, path := range []string{"/read/graphql", "/internal/identify", "/account/internal/identify", "/graphql/read"} {
			assert.Contains(t, []int{http.StatusNotFound, http.StatusMethodNotAllowed}, site.Request("POST", path, `"token"`).Status, path)
		}
		for _, query := range []string{`{ _service { sdl } }`, `{ _entities(representations: []) { __typename } }`} {
			assert.Equal(t, "BAD_USER_INPUT", site.Guest().Refusal(query, nil), query)
		}
	})
	assert.Empty(t, cost.Requests)
	// These are looked up as an imported forum's old addresses.
	for _, path := range []string{"/metrics", "/debug/pprof/"} {
		assert.Equal(t, http.StatusNotFound, site.Request("GET", path, "").Status, path)
	}
}

func TestSubgraphsRefuseWhatIsNotSigned(t *testing.T) {
	t.Parallel()
	site := st.Start(t)
	for _, route := range []string{"account/graphql", "account/internal/identify"} {
		var status int
		undo := site.Intercept(route, func(request *http.Request, next http.RoundTripper) (*http.Response, error) {
			request.Header = http.Header{"Content-Type": {"application/json"}}
			response, err := next.RoundTrip(request)
			status = response.StatusCode
			return response, err
		})
		stranger := site.Guest()
		stranger.Token = route
		assert.Equal(t, "UNAVAILABLE", stranger.Refusal(`{ viewer { id } }`, nil))
		assert.Equal(t, http.StatusUnauthorized, status, route)
		undo()
	}
}

func TestNoTokenOrPasswordIsLoggedOrEchoed(t *testing.T) {
	t.Parallel()
	site := st.Start(t)
	user := site.SignUp("user")
	var answers []string
	misbehave := func() {
		for _, body := range []string{
			`{"query": "mutation { signIn(handle: \"user\", password: \"` + st.Password + `\") { __typename } }"}`,
			`{"query": "mutation { signIn(handle: \"user\", password: \"` + st.Password + `\") { nonsense } }"}`,
			`{"query": "mutation($p: String!) { signIn(handle: 1, password: $p) { __typename } }", "variables": {"p": "` + st.Password + `"}}`,
			`{"query": "", "variables": {"password": "` + st.Password + `"`,
		} {
			for _, accept := range []string{"Accept: application/json", "Accept: text/event-stream"} {
				answers = append(answers, site.Request("POST", "/graphql", body, accept, "Authorization: Bearer "+user.Token).Body.Raw)
			}
		}
		answers = append(answers, site.Request("POST", "/session", `{"token": "`+user.Token+`"`).Body.Raw)
	}
	misbehave()
	undo := site.Answer("account/graphql", "not JSON")
	misbehave()
	undo()
	site.TakeDown("account")
	misbehave()

	require.NotEmpty(t, site.Logged(), "the failures were logged")
	for _, secret := range []string{st.Password, user.Token} {
		assert.NotContains(t, site.Logged(), secret)
		assert.NotContains(t, strings.Join(answers, "\n"), secret)
	}
}
