package main

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"madang/contract/event"
	"madang/contract/viewer"
	"madang/graph"
	"madang/internal/admin/archive"
	"madang/internal/ids"
	"madang/internal/teststores"
	"madang/internal/text/markdown"
	"madang/subgraphs/account"
	"madang/subgraphs/account/password"
	"madang/subgraphs/article"
	"madang/subgraphs/comment"
	"madang/subgraphs/comment/path"
	"madang/subgraphs/like"
)

// archiveOf is a site with a user named writer and a board, both with the ID first, and the given
// records. Their IDs may go 100,000 beyond that.
func archiveOf(t *testing.T, first ids.ID, records []archive.Record) string {
	hash, err := password.NewHasher().Hash(t.Context(), fixturePassword)
	require.NoError(t, err)
	var out strings.Builder
	w := archive.NewWriter(&out, first+100_000)
	for _, record := range append([]archive.Record{
		&account.UserRecord{ID: first, Version: 1, Handle: "writer", PasswordHash: hash, Role: viewer.Admin},
		&article.BoardRecord{ID: first, Version: 1, Slug: "general", Name: "General", MaxCommentDepth: 2},
	}, records...) {
		require.NoError(t, w.Write(record))
	}
	_, err = w.Finish()
	require.NoError(t, err)
	return out.String()
}

func topLevelPath(t *testing.T, earlier ids.ID) path.Path {
	place, err := path.Path("").Child(int64(earlier))
	require.NoError(t, err)
	return place
}

// Vitess refuses a result over 16 MiB, but only between its processes, and vtcombo is one process. So
// this measures the results instead, of which each would be 6 MB if it were paged by rows alone.
func TestImportedSiteReadsLongTextInSmallResults(t *testing.T) {
	t.Parallel()
	stores := teststores.New(t)
	if stores.MySQL == "" || stores.Redis == "" || stores.NATS == "" {
		t.Skip("needs the real servers")
	}
	const longTexts, albums, largestResult = 30, 75, 5 << 20
	first, body := ids.FirstAt(time.Now().Add(-time.Hour)), strings.Repeat("🙂", markdown.MaxLength)
	album := slices.Repeat([]article.AttachmentRecord{{URL: "https://example.com/" + strings.Repeat("🙂", 1980)}}, 10)
	var articles, comments []archive.Record
	for i := range ids.ID(albums + longTexts) {
		r := &article.Record{ID: first + i, Board: first, Author: first, Version: 1, Excerpt: "long", ExcerptRules: markdown.Rules, Body: body}
		if i < albums {
			r.Body, r.Attachments = "album", album
		}
		articles = append(articles, r)
	}
	for i := range ids.ID(longTexts) {
		comments = append(comments, &comment.Record{ID: first + i, Article: first, Author: first, Path: topLevelPath(t, i), Version: 1, Body: body})
	}
	thread := []archive.Record{&comment.ThreadRecord{Article: first, Board: first, RepliesIssued: longTexts}}
	imported := archiveOf(t, first, slices.Concat(articles, thread, comments))

	proxied, address := stores, regexp.MustCompile(`tcp\((.*)\)`).FindStringSubmatch(stores.MySQL)[1]
	proxy := teststores.StartProxy(t, address)
	proxied.MySQL = strings.Replace(stores.MySQL, address, proxy.Addr, 1)
	flags := storeFlags(proxied)
	assertSmallResults := func(of string) {
		t.Helper()
		longest := proxy.LongestAnswer()
		assert.Greater(t, longest, len(body), "%s read no long text", of)
		assert.Less(t, longest, largestResult, of)
	}
	mustRun(t, imported, flags, "import", "-")
	assert.Less(t, proxy.LongestAnswer(), largestResult, "import")

	assert.True(t, withoutHeader(imported) == withoutHeader(mustRun(t, "", flags, "export", "-")), "the export differs from the import")
	assertSmallResults("export")

	site := serve(t, t.TempDir(), flags...)
	for list, query := range map[string]string{
		"board.articles":   `{ board(slug: "general") { articles(first: %d) { nodes { body } } } }`,
		"article.comments": `{ article(id: "` + graph.ArticleID(event.ArticleRef{ID: first, Board: first}) + `") { comments(first: %d) { nodes { body } } } }`,
	} {
		bodies := site.ask("", fmt.Sprintf(query, longTexts)).Get(list + ".nodes.#.body").Array()
		require.Len(t, bodies, longTexts)
		for i, got := range bodies {
			assert.True(t, got.Str == body, "body %d of %s", i, list)
		}
		assertSmallResults(list)
	}
	// verify reads only what is cached, and on a slow machine a whole page's load can outlast its lock.
	for i := range ids.ID(longTexts) {
		site.ask("", `{ article(id: "`+graph.ArticleID(event.ArticleRef{ID: first + albums + i, Board: first})+`") { body } }`)
	}
	proxy.LongestAnswer()
	for check, want := range map[string]string{"verify": "No differences", "rebuild": "Repaired 0 differences"} {
		assert.Contains(t, mustRun(t, "", flags, check), want)
		assertSmallResults(check)
	}

	// The events appear together, as after an outage of the broker.
	outbox := stores.Database(t, "article")
	tx, err := outbox.BeginTx(t.Context(), nil)
	require.NoError(t, err)
	for i := range ids.ID(longTexts) {
		ref := event.ArticleRef{ID: first + albums + i, Board: first}
		payload, err := json.Marshal(event.ArticleChange{Article: event.Article{ArticleRef: ref, Version: 1, Author: first}, Body: body})
		require.NoError(t, err)
		_, err = tx.ExecContext(t.Context(), "INSERT INTO outbox (id, shard_key, lane, topic, payload, created_at) VALUES (?, ?, ?, ?, ?, ?)",
			ref.ID, first, first.Lane(), event.ArticleChanged.Name, payload, first.Time())
		require.NoError(t, err)
	}
	require.NoError(t, tx.Commit())
	teststores.Until(t, func() bool {
		var left int
		return outbox.QueryRowContext(t.Context(), "SELECT COUNT(*) FROM outbox").Scan(&left) == nil && left == 0
	})
	assertSmallResults("the relay")
	site.stop()
}

func TestImportedSiteDeletesMoreRowsThanOneStatementMay(t *testing.T) {
	t.Parallel()
	stores, rows := teststores.New(t), ids.ID(1100) // More than one batch.
	if stores.Lot != "" {
		rows = 10_001 // More than Vitess lets a statement change.
	}
	first := ids.FirstAt(time.Now().Add(-time.Hour))
	records := []archive.Record{
		&article.Record{ID: first, Board: first, Author: first, Version: 2, Deleted: true},
		&comment.ThreadRecord{Article: first, Board: first, RepliesIssued: int64(rows)},
	}
	for i := range rows {
		records = append(records,
			&account.SessionRecord{ID: first + i, User: first, TokenHash: fmt.Sprintf("%064x", int64(i)), ExpiresAt: time.Now().Add(time.Hour)},
			&comment.Record{ID: first + i, Article: first, Author: first, Path: topLevelPath(t, i), Version: 1, Body: "hello"},
			&comment.TombstoneRecord{ID: first + rows + i, Article: first, Author: first},
			&like.Record{ID: first + i, Article: first, Board: first, User: first + i},
		)
	}
	flags := storeFlags(stores)
	mustRun(t, archiveOf(t, first, records), flags, "import", "-")
	assert.Contains(t, mustRun(t, "", flags, "verify"), "No differences", "the import purges a deleted article's likes, comments and tombstones")

	site := serve(t, t.TempDir(), flags...)
	site.ask(site.signInAs("writer", fixturePassword), `mutation { changePassword(currentPassword: "`+fixturePassword+`", newPassword: "another password") { __typename } }`)
	site.stop()
	exported := strings.Split(strings.TrimSpace(mustRun(t, "", flags, "export", "-")), "\n")
	assert.JSONEq(t, `{"type": "end", "data": {"article": 1, "board": 1, "session": 1, "user": 1}}`, exported[len(exported)-1])
}
