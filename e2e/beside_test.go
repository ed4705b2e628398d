package e2e

import (
	"testing"

	"github.com/stretchr/testify/assert"

	st "madang/e2e/sitetest"
)

func TestArticlesBesideOneGoOnFromItThoughItIsDeleted(t *testing.T) {
	t.Parallel()
	site := st.Start(t)
	admin, general := site.Admin(), site.General()
	other := admin.NewBoard("other")
	posted := map[string]string{}
	for _, body := range []string{"1", "2", "3", "moved in", "4", "moved out", "5", "6"} {
		board := general
		if body == "moved in" {
			board = other
		}
		posted[body] = admin.Post(board, body)
	}
	const move = `mutation($id: ID!, $board: ID!) { moveArticle(articleId: $id, boardId: $board) { __typename } }`
	admin.Ask(move, st.Vars{"id": posted["moved in"], "board": general})
	admin.Ask(move, st.Vars{"id": posted["moved out"], "board": other})
	admin.Ask(`mutation($id: ID!) { deleteArticle(id: $id) { deletedId } }`, st.Vars{"id": posted["3"]})
	site.Settle()

	beside := func(article, side string, first int) string {
		return admin.Ask(`query($id: ID!, $side: Side!, $first: Int!) {
			board(slug: "general") { articlesBeside(articleId: $id, side: $side, first: $first) { nodes { body } pageInfo { hasNextPage } } }
		}`, st.Vars{"id": article, "side": side, "first": first}).Get("board.articlesBeside.[nodes.#.body,pageInfo.hasNextPage]").Raw
	}
	assert.Equal(t, `[["moved in","4","5"],true]`, beside(posted["3"], "NEWER", 3))
	assert.Equal(t, `[["moved in","4","5","6"],false]`, beside(posted["3"], "NEWER", 4))
	assert.Equal(t, `[["2"],true]`, beside(posted["3"], "OLDER", 1))
	assert.Equal(t, `[["4","moved in","2","1"],false]`, beside(posted["5"], "OLDER", 30))
	assert.Equal(t, `[[],false]`, beside(posted["6"], "NEWER", 30))
	assert.Equal(t, `[]`, beside("nonsense", "NEWER", 30))
}

func TestDeletedCommentStillLeadsToItsArticleForThoseWhoMayReadThat(t *testing.T) {
	t.Parallel()
	site := st.Start(t)
	admin := site.Admin()
	board := admin.NewBoard("other")
	article := admin.Post(board, "text")
	comment := admin.Comment(article, "", "soon gone")
	admin.Ask(`mutation($id: ID!) { deleteComment(id: $id) { deletedId } }`, st.Vars{"id": comment})
	admin.Ask(`mutation($id: ID!) { updateBoard(input: {id: $id, readers: STAFF}) { __typename } }`, st.Vars{"id": board})
	site.Settle()

	articleOf := func(by *st.Client, id string) string {
		return by.Ask(`query($id: ID!) { articleOfComment(commentId: $id) { id } }`, st.Vars{"id": id}).Get("articleOfComment.id").Str
	}
	assert.Equal(t, article, articleOf(admin, comment))
	assert.Empty(t, articleOf(site.SignUp("member"), comment))
	assert.Empty(t, articleOf(admin, article))
}
