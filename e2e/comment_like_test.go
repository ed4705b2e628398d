package e2e

import (
	"testing"

	"github.com/stretchr/testify/assert"

	st "madang/e2e/sitetest"
)

const (
	likeAComment   = `mutation($id: ID!) { set: likeComment(commentId: $id) { comment { likeCount viewerHasLiked body } } }`
	unlikeAComment = `mutation($id: ID!) { set: unlikeComment(commentId: $id) { comment { likeCount viewerHasLiked body } } }`
)

func likesOfComment(reader *st.Client, comment string) string {
	return reader.Ask(`query($id: ID!) { comment(id: $id) { likeCount viewerHasLiked } }`, st.Vars{"id": comment}).Get("comment.[likeCount,viewerHasLiked]").Raw
}

func TestLikingACommentTwiceCountsOnceAndLeavesItsArticleAlone(t *testing.T) {
	t.Parallel()
	p := startPlaza(t)
	ann, article := p.SignUp("ann"), p.post(1, p.general)[0]
	comment, sibling := p.comment(p.admin, article, ""), p.comment(p.admin, article, "")
	set := func(mutation string) string {
		return ann.Ask(mutation, st.Vars{"id": comment}).Get("set.comment.[likeCount,viewerHasLiked,body]").Raw
	}

	assert.Equal(t, `[0,false,"text"]`, set(unlikeAComment), "there is no like to take back")
	for range 2 {
		assert.Equal(t, `[1,true,"text"]`, set(likeAComment))
	}
	assert.Equal(t, `[1,true]`, likesOfComment(ann, comment))
	assert.Equal(t, `[1,false]`, likesOfComment(p.Guest(), comment))
	assert.Equal(t, `[1,false]`, likesOfComment(p.admin, comment))
	assert.Equal(t, `[0,false]`, likesOfComment(ann, sibling))

	p.Settle()
	assert.JSONEq(t, `{"hotArticles": {"nodes": [{"score": 4, "article": {"likeCount": 0, "viewerHasLiked": false}}]}}`,
		ann.Ask(`{ hotArticles { nodes { score article { likeCount viewerHasLiked } } } }`, nil).Raw, "two comments score 4")
	for range 2 {
		assert.Equal(t, `[0,false,"text"]`, set(unlikeAComment))
	}
}

func TestRacingLikesOfACommentAreAllCounted(t *testing.T) {
	t.Parallel()
	p := startPlaza(t)
	crowd := p.Crowd(12)
	comment := p.comment(p.admin, p.post(1, p.general)[0], "")
	st.Together(len(crowd), func(i int) {
		st.Together(3, func(int) { crowd[i].Ask(likeAComment, st.Vars{"id": comment}) })
		if i%3 == 0 {
			st.Together(3, func(int) { crowd[i].Ask(unlikeAComment, st.Vars{"id": comment}) })
		}
	})
	p.Settle()

	for range 2 {
		assert.Equal(t, `[8,false]`, likesOfComment(crowd[0], comment))
		assert.Equal(t, `[8,true]`, likesOfComment(crowd[1], comment))
		p.WipeRedis()
	}
}

func TestPlaceholderHasNoLikesAndTakesNone(t *testing.T) {
	t.Parallel()
	p := startPlaza(t)
	ann, article := p.SignUp("ann"), p.post(1, p.general)[0]
	parent := p.comment(p.admin, article, "")
	p.comment(p.admin, article, parent)
	ann.Ask(likeAComment, st.Vars{"id": parent})

	deleted := p.admin.Ask(`mutation($id: ID!) { deleteComment(id: $id) { placeholder { likeCount } } }`, st.Vars{"id": parent})
	assert.Equal(t, "0", deleted.Get("deleteComment.placeholder.likeCount").Raw)
	assert.Equal(t, "NO_COMMENT", p.admin.Reason(likeAComment, st.Vars{"id": parent}))
	p.Settle()
	assert.Equal(t, `[0,false]`, likesOfComment(ann, parent))
}

func TestLikeOfACommentIsRefusedInTheUsualOrder(t *testing.T) {
	t.Parallel()
	p := startPlaza(t)
	ann, troll := p.SignUp("ann"), p.SignUp("troll")
	p.admin.Ask(st.SetUserBanned, st.Vars{"id": troll.ID, "banned": true})
	articles := p.post(3, p.general, p.general, p.boardFor("STAFF", "staff"))
	secret, orphan := p.comment(p.admin, articles[0], ""), p.comment(p.admin, articles[1], "")
	live, gone := p.comment(p.admin, articles[2], ""), p.comment(p.admin, articles[2], "")
	p.admin.Ask(st.DeleteArticle, st.Vars{"id": articles[1]})
	p.admin.Ask(st.DeleteComment, st.Vars{"id": gone})

	for _, mutation := range []string{likeAComment, unlikeAComment} {
		assert.Equal(t, "SIGNED_OUT", p.Guest().Reason(mutation, st.Vars{"id": "none"}))
		assert.Equal(t, "NO_COMMENT", troll.Reason(mutation, st.Vars{"id": gone}))
		assert.Equal(t, "BANNED", troll.Reason(mutation, st.Vars{"id": live}))
		for name, id := range map[string]string{"no ID": "none", "an article": articles[2], "deleted": gone, "of a deleted article": orphan, "for staff": secret} {
			assert.Equal(t, "NO_COMMENT", ann.Reason(mutation, st.Vars{"id": id}), name)
		}
	}
}
