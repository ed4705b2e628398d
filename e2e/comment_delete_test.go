package e2e

import (
	"testing"

	"github.com/stretchr/testify/assert"

	st "madang/e2e/sitetest"
)

func TestPlaceholderStandsUntilItsRepliesAreGone(t *testing.T) {
	t.Parallel()
	d := startDiscussion(t)
	a := d.reply("", "secret")
	b := d.reply(a, "B")
	c := d.reply(b, "C")

	d.delete(a)
	d.delete(a)
	d.assertThread(t, 2, "", "B", "C")
	assert.JSONEq(t, `{"parentId":null,"depth":1,"deleted":true,"body":null,"bodyHtml":null,"author":null}`,
		d.admin.Ask(commentState, st.Vars{"id": a}).Get("comment").Raw)
	assert.Zero(t, d.Rows("comment", "comments WHERE body = 'secret'"))
	assert.Equal(t, "NOT_FOUND", d.admin.Refusal(st.CreateComment, st.Vars{"input": st.Vars{"articleId": d.article, "parentId": a, "body": "x"}}))
	assert.Equal(t, "NOT_FOUND", d.admin.Refusal(commentUpdate, st.Vars{"input": st.Vars{"id": a, "expectedVersion": 2, "body": "x"}}))

	d.delete(c)
	d.assertThread(t, 1, "", "B")
	d.delete(b)
	d.delete(a)
	d.assertThread(t, 0)
	assert.JSONEq(t, `{"comment":null}`, d.admin.Ask(commentState, st.Vars{"id": a}).Raw)
}

func TestAuthorAndModeratorDeletingAtOnceCountOnce(t *testing.T) {
	t.Parallel()
	d := startDiscussion(t)
	deleters := []*st.Client{d.SignUp("author"), signUpModerator(d.Site, d.admin)}
	d.reply("", "kept")
	id := deleters[0].Comment(d.article, "", "gone")

	st.Together(6, func(i int) {
		assert.Equal(t, id, deleters[i%2].Ask(st.DeleteComment, st.Vars{"id": id}).Get("deleteComment.deletedId").Str)
	})

	d.assertThread(t, 1, "kept")
}

func TestReplyRacingItsParentsDeleteIsRefusedOrKeepsThePlaceholder(t *testing.T) {
	t.Parallel()
	d := startDiscussion(t)
	var want []string
	for range 15 {
		parent := d.reply("", "parent")
		st.Together(2, func(i int) {
			if i == 0 {
				d.delete(parent)
				return
			}
			refusal := d.admin.Refusal(st.CreateComment, st.Vars{"input": st.Vars{"articleId": d.article, "parentId": parent, "body": "reply"}})
			if assert.Contains(t, []string{"", "NOT_FOUND"}, refusal); refusal == "" {
				want = append(want, "", "reply")
			}
		})
	}
	d.assertThread(t, len(want)/2, want...)
}

func TestDeletedArticleHidesItsCommentsAtOnceAndPurgesThem(t *testing.T) {
	t.Parallel()
	d := startDiscussion(t)
	id := d.reply(d.reply("", "parent"), "reply")
	d.delete(d.reply("", "deleted before"))
	d.admin.Comment(d.admin.Post(d.General(), "another"), "", "kept")

	d.admin.Ask(st.DeleteArticle, st.Vars{"id": d.article})

	assert.JSONEq(t, `{"comment":null}`, d.admin.Ask(commentState, st.Vars{"id": id}).Raw)
	assert.Equal(t, "NOT_FOUND", d.admin.Refusal(st.CreateComment, st.Vars{"input": st.Vars{"articleId": d.article, "body": "late"}}))
	assert.Equal(t, "NOT_FOUND", d.admin.Refusal(commentUpdate, st.Vars{"input": st.Vars{"id": id, "expectedVersion": 1, "body": "late"}}))
	d.Settle()
	assert.Equal(t, 1, d.Rows("comment", "comments"))
	assert.Zero(t, d.Rows("comment", "tombstones"))
}
