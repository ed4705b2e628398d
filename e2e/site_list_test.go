package e2e

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	st "madang/e2e/sitetest"
	"madang/internal/apitest"
)

// orderedList is a list of articles that takes an order: the site's, or the board general's.
type orderedList struct{ query, path string }

const orderedPage = `(first: $first, after: $after, order: $order) { nodes { id } pageInfo { hasNextPage hasPreviousPage endCursor } }`

var (
	ofSite    = orderedList{`query($first: Int!, $after: String, $order: ArticleOrder!) { latestArticles` + orderedPage + ` }`, "latestArticles"}
	ofGeneral = orderedList{`query($first: Int!, $after: String, $order: ArticleOrder!) { board(slug: "general") { articles` + orderedPage + ` } }`, "board.articles"}
)

func (l orderedList) pages(reader *st.Client, order string, size int) [][]string {
	return apitest.PageFields(reader.Pages(l.query, st.Vars{"first": size, "order": order}, l.path), "id")
}

func (l orderedList) all(reader *st.Client, order string) []string {
	return slices.Concat(l.pages(reader, order, 100)...)
}

// plaza is a site on which each post is a second later than the one before.
type plaza struct {
	*st.Site
	admin   *st.Client
	general string
}

func startPlaza(t *testing.T) plaza {
	site := st.Start(t)
	return plaza{site, site.Admin(), site.General()}
}

// post writes n articles, on each of the boards in turn, and returns them newest first.
func (p plaza) post(n int, boards ...string) []string {
	articles := make([]string, n)
	for i := range n {
		p.Clock.Advance(time.Second)
		articles[n-1-i] = p.admin.Post(boards[i%len(boards)], "text")
	}
	return articles
}

func (p plaza) comment(by *st.Client, article, parent string) string {
	p.Clock.Advance(time.Second)
	return by.Comment(article, parent, "text")
}

func (p plaza) boardFor(readers, slug string) string {
	return p.admin.Ask(st.CreateBoard, st.Vars{"input": st.Vars{"slug": slug, "name": slug, "readers": readers}}).Get("createBoard.board.id").Str
}

func TestLatestArticlesPagesThroughAllBoardsHoweverOld(t *testing.T) {
	t.Parallel()
	p := startPlaza(t)
	boards := []string{p.general, p.admin.NewBoard("second"), p.admin.NewBoard("third")}
	old := p.post(4, boards...)
	p.Settle()
	p.Clock.Advance(3 * 365 * 24 * time.Hour)
	p.admin = p.Admin()
	articles := append(p.post(7, boards...), old...)
	p.admin.Ask(st.DeleteArticle, st.Vars{"id": articles[2]})
	p.Settle()

	want := slices.Collect(slices.Chunk(slices.Delete(articles, 2, 3), 5))
	for _, order := range []string{"NEWEST", "ACTIVE"} {
		assert.Equal(t, want, ofSite.pages(p.Guest(), order, 5), order)
		p.WipeRedis()
		assert.Equal(t, want, ofSite.pages(p.admin, order, 5), "%s, with an empty cache", order)
	}
}

func TestLatestArticlesKeepsACursorWhoseArticleIsDeleted(t *testing.T) {
	t.Parallel()
	p := startPlaza(t)
	for _, order := range []string{"NEWEST", "ACTIVE"} {
		articles := p.post(4, p.general)
		p.Settle()
		asked := st.Vars{"first": 2, "order": order}
		asked["after"] = p.Guest().Ask(ofSite.query, asked).Get("latestArticles.pageInfo.endCursor").Str
		p.admin.Ask(st.DeleteArticle, st.Vars{"id": articles[1]})
		p.Settle()

		page := p.Guest().Ask(ofSite.query, asked).Get(ofSite.path)
		assert.Equal(t, articles[2:], st.Strings(page.Get("nodes.#.id")), order)
		assert.True(t, page.Get("pageInfo.hasPreviousPage").Bool())
		assert.Equal(t, "BAD_CURSOR after", p.Guest().Reason(ofSite.query, st.Vars{"first": 2, "order": order, "after": "none"}))
		assert.Equal(t, "TOO_LARGE first 100", p.Guest().Reason(ofSite.query, st.Vars{"first": 101, "order": order}))
	}
}

func TestLatestArticlesHasFullPagesOfWhatTheViewerMayRead(t *testing.T) {
	t.Parallel()
	p := startPlaza(t)
	public := p.post(3, p.general)
	members := p.post(3, p.boardFor("MEMBERS", "members"))
	staff := p.post(3, p.boardFor("STAFF", "staff"))
	p.Settle()

	for reader, want := range map[*st.Client][]string{
		p.Guest():       public,
		p.SignUp("ann"): slices.Concat(members, public),
		p.admin:         slices.Concat(staff, members, public),
	} {
		for _, order := range []string{"NEWEST", "ACTIVE"} {
			assert.Equal(t, slices.Collect(slices.Chunk(want, 2)), ofSite.pages(reader, order, 2), order)
		}
	}
}

func TestActiveOrderFollowsTheNewestLiveComment(t *testing.T) {
	t.Parallel()
	p := startPlaza(t)
	a := p.post(1, p.general)[0]
	first := p.comment(p.admin, a, "")
	articles := p.post(2, p.general)
	c, b := articles[0], articles[1]
	expect := func(why string, want ...string) {
		t.Helper()
		p.Settle()
		for _, list := range []orderedList{ofSite, ofGeneral} {
			assert.Equal(t, want, list.all(p.Guest(), "ACTIVE"), "%s: %s", list.path, why)
			assert.Equal(t, []string{c, b, a}, list.all(p.Guest(), "NEWEST"), "%s: %s", list.path, why)
		}
	}
	expect("an article is newer than an earlier comment", c, b, a)

	onB := p.comment(p.admin, b, "")
	expect("a comment", b, c, a)
	parent := p.comment(p.admin, a, first)
	reply := p.comment(p.admin, a, parent)
	expect("a reply", a, b, c)

	p.Clock.Advance(time.Second)
	p.admin.Ask(commentUpdate, st.Vars{"input": st.Vars{"id": onB, "expectedVersion": 1, "body": "edited"}})
	p.admin.Ask(st.UpdateArticle, st.Vars{"input": st.Vars{"id": c, "expectedVersion": 1, "body": "edited"}})
	p.admin.Ask(st.Like, st.Vars{"id": c})
	expect("edits and likes move nothing", a, b, c)

	p.admin.Ask(st.DeleteComment, st.Vars{"id": parent})
	expect("the newest comment is still there", a, b, c)
	p.admin.Ask(st.DeleteComment, st.Vars{"id": reply})
	expect("back to the comment before", b, c, a)
	p.admin.Ask(st.DeleteComment, st.Vars{"id": onB})
	expect("back to the article's own time", c, b, a)
}

func TestReaderWhoPagesWhileArticlesMoveUpMeetsNoneTwice(t *testing.T) {
	t.Parallel()
	for _, list := range []orderedList{ofSite, ofGeneral} {
		p := startPlaza(t)
		articles := p.post(12, p.general)
		p.Settle()
		unread := articles[10]

		var met []string
		for asked, more := (st.Vars{"first": 3, "order": "ACTIVE"}), true; more; {
			page := p.Guest().Ask(list.query, asked).Get(list.path)
			met = append(met, st.Strings(page.Get("nodes.#.id"))...)
			require.LessOrEqual(t, len(met), len(articles))
			asked["after"], more = page.Get("pageInfo.endCursor").Str, page.Get("pageInfo.hasNextPage").Bool()

			// The cursor's own article moves, another that was read, and one that was not.
			for _, article := range []string{met[len(met)-1], met[0], unread} {
				p.comment(p.admin, article, "")
			}
			p.Settle()
		}
		assert.Equal(t, slices.Delete(articles, 10, 11), met, list.path)
	}
}

func TestArticleCreatedSendsWhatAppearsWhereTheViewerMayRead(t *testing.T) {
	t.Parallel()
	p := startPlaza(t)
	other, staff := p.admin.NewBoard("other"), p.boardFor("STAFF", "staff")
	const created = `subscription($board: ID) { articleCreated(boardId: $board) { body board { slug } author { handle } likeCount } }`
	streams := map[string]*st.Subscription{
		"guest":     p.Guest().Subscribe(created, nil),
		"one board": p.Guest().Subscribe(created, st.Vars{"board": p.general}),
		"admin":     p.admin.Subscribe(created, nil),
	}
	for _, stream := range streams {
		stream.Provoke(func() { p.admin.Post(p.general, "anyone?") })
	}
	p.Settle()

	for _, board := range []string{p.general, staff, other} {
		article := p.admin.Post(board, "new")
		p.Settle()
		p.admin.Ask(st.UpdateArticle, st.Vars{"input": st.Vars{"id": article, "expectedVersion": 1, "title": "edited"}})
		p.admin.Comment(article, "", "text")
		p.Settle()
	}
	p.admin.Post(p.general, "last")

	for name, slugs := range map[string][]string{"guest": {"general", "other"}, "one board": {"general"}, "admin": {"general", "staff", "other"}} {
		var got, want []string
		for _, message := range streams[name].Until("data.articleCreated.body", `"last"`) {
			if article := message.Get("data.articleCreated"); !slices.Contains([]string{"anyone?", "last"}, article.Get("body").Str) {
				got = append(got, article.Get("[body,board.slug,author.handle,likeCount]").Raw)
			}
		}
		for _, slug := range slugs {
			want = append(want, fmt.Sprintf(`["new",%q,"admin",0]`, slug))
		}
		assert.Equal(t, want, got, name)
	}
	for _, board := range []string{staff, "none"} {
		assert.Equal(t, "NO_BOARD", p.Guest().Subscribe(created, st.Vars{"board": board}).Next().Get("errors.0.extensions.reason").Str)
	}
}

func TestLiveCountsHoldTheirArticleUntilItIsDeleted(t *testing.T) {
	t.Parallel()
	p := startPlaza(t)
	article := p.post(1, p.general)[0]
	counts := p.admin.Subscribe(`subscription($id: ID!) { articleCounts(articleIds: [$id]) {
		deleted likeCount commentCount article { id likeCount commentCount viewerHasLiked } } }`, st.Vars{"id": article})
	expect := func(path, value, want string) {
		t.Helper()
		read := counts.Until("data.articleCounts."+path, value)
		assert.JSONEq(t, want, read[len(read)-1].Get("data.articleCounts.article").Raw)
		assert.Empty(t, read[len(read)-1].Get("errors").Raw)
	}
	const shape = `{"id": %q, "likeCount": %d, "commentCount": %d, "viewerHasLiked": %t}`

	expect("likeCount", "0", fmt.Sprintf(shape, article, 0, 0, false))
	p.admin.Ask(st.Like, st.Vars{"id": article})
	expect("likeCount", "1", fmt.Sprintf(shape, article, 1, 0, true))
	p.comment(p.admin, article, "")
	expect("commentCount", "1", fmt.Sprintf(shape, article, 1, 1, true))
	p.admin.Ask(st.DeleteArticle, st.Vars{"id": article})
	expect("deleted", "true", "null")
}
