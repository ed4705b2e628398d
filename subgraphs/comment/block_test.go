package comment_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"madang/contract/event"
	"madang/graph"
	"madang/internal/apitest"
	"madang/subgraphs/comment/path"
)

// seedBranch gives the thread one comment with n replies, behind the subgraph's back. It returns all their IDs.
func (d discussion) seedBranch(t *testing.T, n int) []string {
	top := d.reply("", "top")
	parent, all := graph.ParseCommentID(top), []string{top}
	first, err := path.Path("").Child(0)
	require.NoError(t, err)
	var rows [][]any
	for i := range n {
		below, err := first.Child(int64(i))
		require.NoError(t, err)
		id := d.NewID() - 1<<30 // Older than any that the subgraph makes.
		rows = append(rows, []any{id, d.ref.ID, parent.ID, d.author.User, string(below), "seeded"})
		all = append(all, graph.CommentID(event.CommentRef{ID: id, Article: d.ref.ID}))
	}
	d.Insert("comments (id, article_id, parent_id, author_id, path, body)", rows)
	d.Exec("UPDATE comments SET replies_issued = ?, replies = ? WHERE article_id = ? AND id = ?", n, n, d.ref.ID, parent.ID)
	return all
}

func TestDeepPagesAndPermalinksAreExactWhileBlocksAreCut(t *testing.T) {
	t.Parallel()
	d := start(t)
	all := d.seedBranch(t, 4100)
	check := func(blocks int) {
		t.Helper()
		require.Equal(t, blocks, d.Rows("blocks"))
		for _, page := range []int{1, 20, 21, 22, 31, 41, 42, 43} {
			listed := d.Guest().Entity("Article", d.article, fmt.Sprintf("commentPage(page: %d, size: 100) { nodes { id } }", page))
			first := min((page-1)*100, len(all))
			require.Equal(t, all[first:min(first+100, len(all))], apitest.Strings(listed.Get("commentPage.nodes.#.id")), "page %d", page)
		}
		for _, i := range []int{0, 1998, 1999, 2000, 2001, 4000, len(all) - 1} {
			require.EqualValues(t, i+1, d.Guest().Entity("Comment", all[i], "pageNumber(size: 1)").Get("pageNumber").Int())
		}
	}
	check(0)

	d.Exec("UPDATE threads SET version = 499 WHERE id = ?", d.ref.ID) // The next writer looks at the tail.
	all = append(all, d.reply("", "cuts"))
	check(1)

	all = slices.Insert(all, 6, d.reply(all[5], "inside the block"))
	for _, i := range []int{2000, 1500, 1499} { // The first was the block's last row.
		d.delete(all[i])
		all = slices.Delete(all, i, i+1)
	}
	check(1)

	// One block of 3,999 rows, which the next reply in it cuts in two.
	d.Exec("UPDATE blocks SET size = 3999, last_path = ? WHERE article_id = ?", d.pathOf(all[3998]), d.ref.ID)
	all = slices.Insert(all, 10, d.reply(all[9], "splits"))
	check(2)
}

func TestMySQLSeeksToAPageOfAThreadThatFillsItsTable(t *testing.T) {
	t.Parallel()
	d := start(t)
	if d.Stores.MySQL == "" || d.Stores.Lot != "" {
		t.Skip("needs a single MySQL server")
	}
	all := d.seedBranch(t, 20_000)
	d.Exec("ANALYZE TABLE comments")
	statements := d.Statements(func() { d.Guest().Entity("Article", d.article, "commentPage(page: 2) { nodes { id } }") }, "comments")
	require.Contains(t, statements[0], "OFFSET")
	plan := d.Text("EXPLAIN FORMAT=TREE "+statements[0], d.ref.ID, d.pathOf(all[2000]))
	require.Contains(t, plan, "index range scan")
}

func (d discussion) pathOf(id string) string {
	ref := graph.ParseCommentID(id)
	return d.Text("SELECT path FROM comments WHERE article_id = ? AND id = ?", ref.Article, ref.ID)
}
