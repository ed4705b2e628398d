package main

import (
	"fmt"
	"regexp"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func (s *server) stop() {
	require.NoError(s.t, s.Process.Signal(syscall.SIGTERM))
	require.NoError(s.t, s.Wait())
}

func zoneJustPastMidnight() string {
	hoursBehind := (time.Now().UTC().Hour()+12)%24 - 12
	return fmt.Sprintf("Etc/GMT%+d", hoursBehind)
}

func TestDemoFillsAnUnusedSiteAndPrintsALogin(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	serve(t, folder).stop() // A site that was only started is still unused.

	// The hot list is of today and yesterday, so it reaches back least far just after midnight.
	site := serve(t, folder, "--demo", "--rate-limits=false", "--time-zone", zoneJustPastMidnight())
	login := regexp.MustCompile(`Sign in as (\S+) with the password (\S+)`).FindStringSubmatch(site.printed)
	require.NotNil(t, login, site.printed)
	token := site.ask("", `mutation { signIn(handle: "`+login[1]+`", password: "`+login[2]+`") { token } }`).Get("signIn.token").Str
	require.EventuallyWithT(t, func(t *assert.CollectT) {
		data := site.ask(token, `{ hotArticles { nodes { article { likeCount commentCount } } } homeTimeline { nodes { body } } }`)
		assert.Len(t, data.Get("hotArticles.nodes").Array(), 10)
		assert.Positive(t, data.Get("hotArticles.nodes.0.article.likeCount").Int())
		assert.Positive(t, data.Get("hotArticles.nodes.0.article.commentCount").Int())
		assert.Len(t, data.Get("homeTimeline.nodes").Array(), 13)
		assert.Regexp(t, `\p{Hangul}`, data.Get("homeTimeline").Raw)
	}, time.Minute, 50*time.Millisecond)

	shown := site.ask("", `{ site { logoUrl } user(handle: "fern") { avatarUrl } board(slug: "walks") { articles { nodes { thumbnailUrl } } } }`)
	for _, path := range []string{"site.logoUrl", "user.avatarUrl", "board.articles.nodes.0.thumbnailUrl"} {
		assert.Regexp(t, `^/media/`, shown.Get(path).Str, path)
	}

	const boards = `{ board(slug: "general") { pinnedArticles { author { handle } } } members: board(slug: "neighbours") { articleCount } }`
	const pinned = `"board": {"pinnedArticles": [{"author": {"handle": "fern"}}]}`
	moderator := site.signInAs(regexp.MustCompile(`To moderate, sign in as (\S+)`).FindStringSubmatch(site.printed)[1], login[2])
	require.EventuallyWithT(t, func(t *assert.CollectT) {
		assert.JSONEq(t, `{`+pinned+`, "members": null}`, site.ask("", boards).Raw)
		assert.JSONEq(t, `{`+pinned+`, "members": {"articleCount": 1}}`, site.ask(token, boards).Raw)
		assert.JSONEq(t, `[{"held": false, "reportCount": 2}, {"held": true, "reportCount": 0}]`,
			site.ask(moderator, `{ moderationQueue { nodes { held reportCount } } }`).Get("moderationQueue.nodes").Raw)
	}, time.Minute, 50*time.Millisecond)
}

func TestDemoRefusesASiteThatHasContent(t *testing.T) {
	t.Parallel()
	for what, use := range map[string]func(*server){
		"an article": func(s *server) { s.post(s.signInAsAdmin(), "mine") },
		"a member": func(s *server) {
			s.ask("", `mutation { signUp(input: {handle: "first", password: "long enough"}) { token } }`)
		},
	} {
		folder := t.TempDir()
		site := serve(t, folder)
		use(site)
		site.stop()

		output, err := command(t, folder, "serve", "--demo").CombinedOutput()
		assert.Error(t, err, what)
		assert.Regexp(t, `^madang: --demo needs an unused site.*\n$`, string(output), what)
	}
}
