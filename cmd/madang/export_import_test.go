package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"madang/graph"
	"madang/internal/teststores"
)

// storeFlags leaves out the stores that are embedded.
func storeFlags(stores teststores.Stores) []string {
	flags := []string{"--data", stores.Folder, "--namespace", stores.Namespace, "--rate-limits=false", "--guest-cache=false", "--read-your-writes=1m"}
	for flag, value := range map[string]string{"--mysql": stores.MySQL, "--redis": stores.Redis, "--nats": stores.NATS, "--cassandra": stores.Cassandra} {
		if value != "" {
			flags = append(flags, flag, value)
		}
	}
	return flags
}

// runWith runs a command to its end, and returns all that it printed.
func runWith(t *testing.T, input string, flags []string, args ...string) (string, error) {
	cmd := command(t, t.TempDir(), slices.Concat(args, flags)...)
	cmd.Stdin = strings.NewReader(input)
	output, err := cmd.CombinedOutput()
	return string(output), err
}

func mustRun(t *testing.T, input string, flags []string, args ...string) string {
	output, err := runWith(t, input, flags, args...)
	require.NoError(t, err, output)
	return output
}

func mustRefuse(t *testing.T, want, input string, flags []string, args ...string) {
	t.Helper()
	output, err := runWith(t, input, flags, args...)
	assert.Error(t, err)
	assert.Regexp(t, `^madang: .*`+want+`.*\n$`, output)
}

// withoutHeader drops the one line that says when an archive was made.
func withoutHeader(archive string) string {
	_, records, _ := strings.Cut(archive, "\n")
	return records
}

func (s *server) mutate(token, format string, args ...any) (id string) {
	return s.ask(token, "mutation { it: "+fmt.Sprintf(format, args...)+" }").Get("it.made.id").Str
}

func (s *server) signInAs(handle, password string) (token string) {
	return s.ask("", fmt.Sprintf(`mutation { signIn(handle: %q, password: %q) { token } }`, handle, password)).Get("signIn.token").Str
}

func (s *server) reply(token, article, parent, body string) (id string) {
	if parent != "" {
		parent = fmt.Sprintf("parentId: %q", parent)
	}
	return s.mutate(token, `createComment(input: {articleId: %q %s body: %q}) { made: comment { id } }`, article, parent, body)
}

// settle waits until every event has been handled. The server needs --metrics-listen.
func (s *server) settle() {
	metrics := regexp.MustCompile(`http://\S+/metrics`).FindString(s.printed)
	backlogs := regexp.MustCompile(`(?m)^madang_(?:outbox_depth|consumer_lag)\{.*$`)
	require.EventuallyWithT(s.t, func(t *assert.CollectT) {
		for range 2 { // Handling one event may emit another.
			scrape := get(t, metrics)
			require.Contains(t, scrape, `madang_consumer_lag{subgraph="notification"`)
			for _, backlog := range backlogs.FindAllString(scrape, -1) {
				require.True(t, strings.HasSuffix(backlog, " 0"), backlog)
			}
		}
	}, time.Minute, 200*time.Millisecond)
}

// wear is what wearIn did that a later step builds on.
type wear struct{ kept, placeholder, removed, lastComment, banned string }

// wearIn leaves every kind of row that edits, deletes and moderation can.
func (s *server) wearIn(admin, member string) (w wear) {
	board := s.mutate(admin, `createBoard(input: {slug: "moved", name: "이사", description: "Boxes", maxCommentDepth: 3}) { made: board { id } }`)
	const create = `createArticle(input: {boardId: %q, title: %q, body: "first", attachments: [{url: "https://example.com/a.png", alt: "A & B"}]}) { made: article { id } }`
	w.kept = s.mutate(member, create, board, "Kept")
	gone := s.mutate(member, create, board, "Gone")
	s.mutate(member, `updateArticle(input: {id: %q, expectedVersion: 1, body: "  **edited** <b>\"마당\"</b> 🙂\\ \r\n\u2028"}) { __typename }`, w.kept)
	for _, article := range []string{w.kept, gone} {
		s.mutate(admin, `likeArticle(articleId: %q) { __typename }`, article)
		s.mutate(admin, `recordView(articleId: %q) { __typename }`, article)
		s.reply(admin, article, "", "stays")
	}
	w.placeholder = s.reply(member, w.kept, "", "becomes a placeholder")
	edited := s.reply(admin, w.kept, w.placeholder, "draft")
	s.mutate(admin, `updateComment(input: {id: %q, expectedVersion: 1, body: "edited reply"}) { __typename }`, edited)
	s.mutate(member, `deleteComment(id: %q) { __typename }`, s.reply(member, w.kept, s.reply(member, w.kept, "", "loses its reply"), "goes"))
	w.removed = s.reply(member, w.kept, "", "is removed")
	w.lastComment = s.reply(member, w.kept, edited, "deepest")
	s.mutate(member, `deleteComment(id: %q) { __typename }`, w.placeholder)
	s.mutate(member, `deleteComment(id: %q) { __typename }`, w.removed)
	s.mutate(member, `deleteArticle(id: %q) { __typename }`, gone)
	club := s.mutate(admin, `createBoard(input: {slug: "club", name: "Club", readers: MEMBERS}) { made: board { id } }`)
	s.mutate(admin, `moveArticle(articleId: %q, boardId: %q) { __typename }`, s.mutate(member, create, board, "Moved"), club)
	s.mutate(member, `likeComment(commentId: %q) { __typename }`, edited)
	w.banned = s.mutate("", `signUp(input: {handle: "Spammer", password: "long enough"}) { made: user { id } }`)
	s.mutate(admin, `setUserBanned(userId: %q, banned: true) { __typename }`, w.banned)
	s.mutate(admin, `followUser(userId: %q) { __typename }`, s.ask(member, `{ viewer { id } }`).Get("viewer.id").Str)
	s.mutate(admin, `followUser(userId: %q) { __typename }`, w.banned)
	s.mutate(admin, `unfollowUser(userId: %q) { __typename }`, w.banned)
	s.mutate(member, `blockUser(userId: %q) { __typename }`, w.banned)
	s.mutate(member, `setMailedNotifications(kinds: [REPLY, LIKE]) { __typename }`)
	return w
}

// survey asks about everything that a viewer can reach.
func (s *server) survey(token string) []string {
	data := s.ask(token, `{
		viewer { id handle } boards { edges { cursor } nodes { id slug name description maxCommentDepth readers articleCount
		writers archived position pinnedArticles { id }
		active: articles(first: 20, order: ACTIVE) { edges { cursor } }
		articles(first: 20) { edges { cursor } nodes { id author { handle } } } } } }`)
	answers := []string{data.Raw, s.ask(token, `{ homeTimeline { edges { cursor } nodes { id } } hotArticles { nodes { score article { id } } } }`).Raw}
	answers = append(answers, s.ask(token, `{ latestArticles { nodes { id } } active: latestArticles(order: ACTIVE) { edges { cursor } } }`).Raw)
	answers = append(answers, s.ask(token, `{ unreadNotificationCount viewer { mailedNotifications } blockedUsers { edges { cursor node { id } } }
		notifications(first: 100) { pageInfo { endCursor } nodes { id kind actor { id } actorCount post { __typename } action reason read createdAt } } }`).Raw)
	handles := []string{"admin", "spammer"}
	for _, article := range data.Get("boards.nodes.#.articles.nodes|@flatten").Array() {
		handles = append(handles, article.Get("author.handle").Str)
		answers = append(answers, s.ask(token, `{ article(id: "`+article.Get("id").Str+`") {
			title body bodyHtml excerpt attachments { url alt } version createdAt editedAt likeCount commentCount viewCount viewerHasLiked locked pinned
			comments { edges { cursor } nodes { id parentId depth deleted state body version createdAt editedAt author { id } replyCount likeCount viewerHasLiked } } } }`).Raw)
	}
	slices.Sort(handles)
	for _, handle := range slices.Compact(handles) {
		answers = append(answers, s.ask(token, `{ user(handle: "`+handle+`") {
			id handle displayName bio role banned ban { reason until } createdAt followerCount followingCount viewerFollows articles { nodes { id } } comments { nodes { id } }
			followers { edges { cursor node { id } } } following { edges { cursor node { id } } } } }`).Raw)
	}
	return answers
}

func TestImportedSiteAnswersAsTheExportedOneDid(t *testing.T) {
	t.Parallel()
	// At this threshold some of the demo's authors are merged on read, and others fanned out.
	data := t.TempDir()
	from := append(storeFlags(teststores.Stores{Folder: data, Namespace: "madang"}), "--fanout-threshold=4")
	source := serve(t, t.TempDir(), append(from, "--demo", "--metrics-listen=127.0.0.1:0")...)
	password := regexp.MustCompile(`Sign in as demo with the password (\S+)`).FindStringSubmatch(source.printed)[1]
	admin, member := source.signInAsAdmin(), source.signInAs("demo", password)
	worn := source.wearIn(admin, member)
	moderated := source.moderate(admin, member)
	resume := source.leaveUnfinished(data, admin, moderated)
	// An import completes what the consumers had only begun, such as a notification's likers, and makes no
	// notification that was still to come.
	source.settle()

	file := filepath.Join(t.TempDir(), "site.jsonl")
	var archive []byte
	require.Eventually(t, func() bool { // The site is running, and writes views back every few seconds.
		assert.Regexp(t, `^Exported \d+ records to .*\n$`, mustRun(t, "", from, "export", file))
		archive, _ = os.ReadFile(file)
		return strings.Contains(string(archive), `{"type":"views","data":{"article":"`+graph.ParseArticleID(worn.kept).ID.String())
	}, time.Minute, time.Second)
	info, err := os.Stat(file)
	require.NoError(t, err)
	assert.Equal(t, os.FileMode(0o600), info.Mode().Perm())
	for _, part := range []string{`"mergedAuthor":`, `"articleRevision":`, `"commentRevision":`, `"closed":true`, `"undone":true`, `"unfinished":true`, `"block":`, `"notifiedLike":`} {
		assert.Contains(t, string(archive), part)
	}
	resume()

	// The target has been started and read once, so its caches know another admin and another general board.
	to := append(storeFlags(teststores.New(t)), "--fanout-threshold=4", "--images-folder", t.TempDir())
	unused := serve(t, t.TempDir(), to...)
	unused.survey(unused.signInAsAdmin())
	mustRefuse(t, `(is in use|is running)`, "", to, "import", file)
	unused.stop()
	assert.Regexp(t, `^Imported \d+ records.\n$`, mustRun(t, "", to, "import", file))
	assert.Equal(t, withoutHeader(string(archive)), withoutHeader(mustRun(t, "", to, "export", "-")))

	target := serve(t, t.TempDir(), to...)
	assert.NotContains(t, target.printed, "password")
	comeToAgree := func(want string) {
		require.EventuallyWithT(t, func(t *assert.CollectT) {
			assert.JSONEq(t, want, target.ask("", moderated.guestQuery()).Raw)
			assert.Equal(t, source.surveyAsStaff(admin, moderated), target.surveyAsStaff(admin, moderated))
		}, time.Minute, 200*time.Millisecond)
		for _, token := range []string{member, admin} {
			require.EventuallyWithT(t, func(t *assert.CollectT) { assert.Equal(t, source.survey(token), target.survey(token)) }, time.Minute, 200*time.Millisecond)
		}
		awaitBackfills(t, to)
		assert.Equal(t, "No differences.\n", mustRun(t, "", to, "verify"))
	}
	comeToAgree(whileInForce)
	for _, action := range moderated.inForce {
		source.undo(admin, action)
		target.undo(admin, action)
	}
	comeToAgree(onceUndone)
	source.stop()

	member = target.signInAs("DEMO", password)
	target.mutate(member, `deleteComment(id: %q) { __typename }`, worn.removed) // Only its tombstone makes this succeed.
	added := target.reply(member, worn.kept, "", "after the move")
	assert.Greater(t, added, worn.lastComment)
	target.mutate(member, `likeArticle(articleId: %q) { __typename }`, worn.kept)
	target.mutate(admin, `unfollowUser(userId: %q) { __typename }`, target.ask(member, `{ viewer { id } }`).Get("viewer.id").Str)
	target.post(member, "posted after the move")
	require.EventuallyWithT(t, func(t *assert.CollectT) {
		data := target.ask(member, `{ article(id: "`+worn.kept+`") { likeCount commentCount } viewer { followers { nodes { handle } } articles(first: 1) { nodes { body } } } }`)
		assert.JSONEq(t, `{"likeCount":2,"commentCount":5}`, data.Get("article").Raw)
		assert.NotContains(t, data.Get("viewer.followers").Raw, "admin")
		assert.Equal(t, "posted after the move", data.Get("viewer.articles.nodes.0.body").Str)
	}, time.Minute, 50*time.Millisecond)
	target.stop()

	after := mustRun(t, "", to, "export", "-")
	assert.Contains(t, after, `"path":"00004","version":1,"body":"after the move"`, "the removed comment's path is not used again")
	mustRefuse(t, "already has content", string(archive), to, "import", "-")
	assert.Equal(t, withoutHeader(after), withoutHeader(mustRun(t, "", to, "export", "-")))
}

func TestExportWhereThereIsNoSiteCreatesNothing(t *testing.T) {
	t.Parallel()
	stores := teststores.New(t)
	folder := stores.Folder
	stores.Folder = filepath.Join(folder, "data")
	earlier := filepath.Join(folder, "backup.jsonl")
	require.NoError(t, os.WriteFile(earlier, []byte("earlier"), 0o600))

	mustRefuse(t, "there is no site", "", storeFlags(stores), "export", earlier)
	mustRefuse(t, "is not a regular file", "", storeFlags(stores), "export", folder)
	left, err := os.ReadDir(folder)
	require.NoError(t, err)
	assert.Len(t, left, 1)
	kept, err := os.ReadFile(earlier)
	require.NoError(t, err)
	assert.Equal(t, "earlier", string(kept))
}
