package e2e

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	st "madang/e2e/sitetest"
	"madang/graph"
	"madang/internal/admin/verify"
	"madang/internal/apitest"
	"madang/internal/batch"
	"madang/internal/clock"
	"madang/internal/teststores"
)

const searchQuery = `query($q: String!, $board: ID, $author: ID) {
	search(query: $q, boardId: $board, authorId: $author, order: NEWEST) { nodes { post { ... on Node { id } } } }
}`

func searchFor(by *st.Client, vars st.Vars) []string {
	return apitest.Strings(by.Ask(searchQuery, vars).Get("search.nodes.#.post.id"))
}

// awaitHits waits, as OpenSearch shows a write only a moment after it has returned.
func (s moderatedSite) awaitHits(by *st.Client, query string, posts ...string) {
	s.t.Helper()
	s.Settle()
	st.Eventually(s.t, func(t *assert.CollectT) { assert.ElementsMatch(t, posts, searchFor(by, st.Vars{"q": query})) })
}

func (s moderatedSite) searchDifferences(repair bool) (differences []string) {
	require.NoError(s.t, s.Verify(s.t.Context(), repair, func(note verify.Note) {
		if d := note.Difference; d != nil && (d.What == "indexed article" || d.What == "indexed comment" || d.What == "entry of the search index") {
			differences = append(differences, d.ID)
		}
	}))
	return differences
}

func TestSearchFollowsPostsThroughTheirLives(t *testing.T) {
	t.Parallel()
	s := startModerated(t)
	guest, article := s.Guest(), s.ann.Post(s.board, "서울에 **첫눈**이 <script>")
	comment := s.bob.Comment(article, "", "눈이 감동적이다")
	s.awaitHits(guest, "눈", article, comment)
	assert.JSONEq(t, `{"site": {"searchable": true}, "search": {"nodes": [
		{"snippetHtml": "<mark>서울</mark>에 첫눈이 &lt;script&gt;", "post": {"author": {"handle": "ann"}, "board": {"slug": "general"}}}
	]}}`, guest.Ask(`{ site { searchable } search(query: "서울") { nodes { snippetHtml post { ... on Article { author { handle } board { slug } } } } } }`, nil).Raw)

	hiding := s.hide(article)
	s.awaitHits(s.ann, "눈")
	s.undo(hiding)
	s.awaitHits(guest, "눈", article, comment)
	hiding = s.hide(comment)
	s.awaitHits(s.bob, "눈", article)
	s.undo(hiding)
	s.awaitHits(guest, "눈", article, comment)

	s.ann.Ask(st.UpdateArticle, editOf(article, 1, "부산에 비가"))
	assert.Empty(t, searchFor(guest, st.Vars{"q": "서울"}), "at once")
	s.awaitHits(guest, "부산", article)

	s.holdWords("casino")
	held := s.SignUp("cat").Post(s.board, "casino")
	s.awaitHits(s.keeper, "casino")
	s.approve(held)
	s.awaitHits(guest, "casino", held)

	s.keeper.Ask(lockMutation, st.Vars{"id": held})
	s.keeper.Ask(`mutation($id: ID!, $to: ID!) { moveArticle(articleId: $id, boardId: $to) { __typename } }`, st.Vars{"id": article, "to": s.staffBoard("staff")})
	assert.Empty(t, searchFor(s.bob, st.Vars{"q": "감동"}), "at once")
	s.awaitHits(s.keeper, "감동", comment)
	s.keeper.Ask(st.DeleteArticle, st.Vars{"id": article})
	assert.Empty(t, searchFor(s.keeper, st.Vars{"q": "감동"}), "at once")
	s.assertNothingToRepair()
}

func TestIndexIsBuiltAgainWhenItIsLostOrHasBeenOff(t *testing.T) {
	t.Parallel()
	s := startModerated(t)
	article, doomed := s.ann.Post(s.board, "word"), s.ann.Post(s.board, "word")
	comment := s.bob.Comment(article, "", "word")
	s.awaitHits(s.Guest(), "word", article, doomed, comment)

	first, second := t.TempDir(), t.TempDir()
	s.Restart("--opensearch=", "--search-folder", first)
	s.awaitHits(s.Guest(), "word", article, doomed, comment)

	// The first index misses these, and is then used again.
	s.Restart("--search-folder", second)
	s.ann.On(s.Site).Ask(st.DeleteArticle, st.Vars{"id": doomed})
	s.bob.On(s.Site).Ask(st.DeleteComment, st.Vars{"id": comment})
	later := s.bob.On(s.Site).Comment(article, "", "word")
	s.awaitHits(s.Guest(), "word", article, later)
	s.Restart("--search-folder", first)
	s.awaitHits(s.Guest(), "word", article, later)
	s.assertNothingToRepair()

	if s.Stores.MySQL == "" || s.Stores.NATS == "" {
		return // Only a site on shared stores can be without an index.
	}
	s.Restart("--search-folder=")
	assert.JSONEq(t, `{"site": {"searchable": false}, "search": null}`, s.Guest().Ask(`{ site { searchable } search(query: "word") { __typename } }`, nil).Raw)
	missed := s.ann.On(s.Site).Post(s.board, "word")
	s.Settle()
	s.Restart("--search-folder", first)
	s.awaitHits(s.Guest(), "word", article, later, missed)
}

func TestVerifyFindsWhatTheIndexHasWrongAndRebuildMendsIt(t *testing.T) {
	t.Parallel()
	s := startModerated(t)
	behind, ahead, revived := s.ann.Post(s.board, "stale"), s.ann.Post(s.board, "stale"), s.ann.Post(s.board, "stale")
	orphan := s.bob.Comment(behind, "", "stale")
	s.ann.Ask(st.UpdateArticle, editOf(ahead, 1, "stale again"))
	s.ann.Ask(st.DeleteArticle, st.Vars{"id": revived})
	s.awaitHits(s.Guest(), "stale", behind, ahead, orphan)
	require.Empty(t, s.searchDifferences(false))

	// As after lost events, and after a database was restored.
	for article, version := range map[string]int{behind: 2, ahead: 1, revived: 1} {
		s.Exec("article", "UPDATE articles SET body = 'fresh', deleted = 0, version = ?, changes = 0 WHERE id = ?", version, graph.ParseArticleID(article).ID)
	}
	s.Exec("comment", "DELETE FROM comments")
	s.WipeRedis()
	assert.Subset(t, s.searchDifferences(false), []string{behind, ahead, revived, orphan})
	assert.ElementsMatch(t, []string{behind, ahead, revived, orphan}, batch.Distinct(s.searchDifferences(true)))
	s.awaitHits(s.Guest(), "fresh", behind, ahead, revived)
	assert.Empty(t, s.searchDifferences(false))
}

func TestOnlySearchFailsWhileItsEngineIsDown(t *testing.T) {
	t.Parallel()
	engine := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusServiceUnavailable) }))
	t.Cleanup(engine.Close)
	s := st.StartOn(t, teststores.New(t), clock.NewManual(time.Now()), "--search-folder=", "--opensearch", engine.URL)
	article := s.SignUp("ann").Post(s.General(), "word")

	answer := s.Guest().Send(`query($id: ID!) { article(id: $id) { body } site { searchable } search(query: "word") { nodes { snippetHtml } } }`, st.Vars{"id": article})
	assert.JSONEq(t, `{"article": {"body": "word"}, "site": {"searchable": true}, "search": null}`, answer.Get("data").Raw)
	assert.Equal(t, `["UNAVAILABLE"]`, answer.Get("errors.#.extensions.code").Raw)
	ready := s.Request(http.MethodGet, "/readyz", "")
	assert.Equal(t, http.StatusOK, ready.Status)
	assert.Equal(t, "failing: search index\n", ready.Text)

	s.Restart("--opensearch=", "--search-folder", t.TempDir())
	teststores.Until(t, func() bool { return len(searchFor(s.Guest(), st.Vars{"q": "word"})) == 1 })
}

func TestSearchHasARateAndACostOfItsOwn(t *testing.T) {
	t.Parallel()
	s := st.Start(t, "--rate-limits", "--rate-searches=2/1h", "--max-cost=9000")
	ann, word := s.SignUp("ann"), st.Vars{"q": "word"}

	assert.Equal(t, "QUERY_TOO_COSTLY", ann.Refusal(`{ a: search(query: "a") { __typename } b: search(query: "b") { __typename } }`, nil))
	ann.Ask(searchQuery, word)
	ann.Ask(searchQuery, word)
	assert.Equal(t, "RATE_LIMITED", ann.Refusal(searchQuery, word))
	ann.Ask(`{ site { searchable } }`, nil)
	s.Guest().Ask(searchQuery, word)
}

func TestDeletedAccountsPostsLeaveTheIndexOrLoseTheirAuthor(t *testing.T) {
	t.Parallel()
	s := startModerated(t)
	kept := s.bob.Post(s.board, "word")
	erased := []string{s.ann.Post(s.board, "word 1marzipan"), s.ann.Comment(kept, "", "word 2marzipan")}
	s.awaitHits(s.Guest(), "word", append(erased, kept)...)
	files := filepath.Join(s.Stores.Folder, "search")
	if s.Stores.OpenSearch != "" {
		files = os.Getenv("MADANG_TEST_OPENSEARCH_DATA")
	}
	require.True(t, teststores.FilesHold(t, files, "marzipan"))

	for user, deletePosts := range map[*st.Client]bool{s.ann: true, s.bob: false} {
		byUser := st.Vars{"q": "word", "author": user.ID}
		require.NotEmpty(t, searchFor(s.Guest(), byUser))
		user.Ask(deleteAccount, st.Vars{"posts": deletePosts})
		assert.Empty(t, searchFor(s.Guest(), byUser), "at once")
	}
	teststores.Until(t, func() bool { return strings.Contains(s.Logged(), "have left the search index") })
	assert.False(t, teststores.FilesHold(t, files, "marzipan"))
	s.awaitHits(s.Guest(), "word", kept)
	assert.Empty(t, s.searchDifferences(false))
}
