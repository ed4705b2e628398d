package comment_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"madang/contract/call"
	"madang/contract/event"
	"madang/contract/viewer"
	"madang/contract/visibility"
	"madang/graph"
	"madang/internal/ids"
	"madang/subgraphs/internal/hosttest"
)

func TestEventsSayWhoDidWhatToWhom(t *testing.T) {
	t.Parallel()
	d := start(t)
	replier, moderator := d.Member(), d.WithRole(viewer.Moderator)
	reply := replier.Ask(createComment, d.draft(d.reply("", "a"), "b")).Get("createComment.comment.id").Str
	replier.Ask(updateComment, edit(reply, 1, "c"))
	moderator.Ask(deleteComment, vars{"id": reply})

	byVersion := map[int]event.Parties{}
	for _, change := range hosttest.Published(d.Host, event.ThreadChanged) {
		byVersion[change.Comments.Version] = change.Parties
	}
	toReply := func(actor ids.ID) event.Parties {
		return event.Parties{Actor: actor, Author: replier.User, ArticleAuthor: d.articles.Author, ParentAuthor: d.author.User}
	}
	assert.Equal(t, map[int]event.Parties{
		1: {Actor: d.author.User, Author: d.author.User, ArticleAuthor: d.articles.Author},
		2: toReply(replier.User), 3: toReply(replier.User), 4: toReply(moderator.User),
	}, byVersion)
}

func TestReplyCountIsRightBeforeItsBackfill(t *testing.T) {
	t.Parallel()
	d := start(t)
	d.Settle()
	parent := d.reply("", "parent")
	first, _ := d.reply(parent, "a"), d.reply(parent, "b")
	countAfter := func(change func()) int64 {
		d.Exec("UPDATE comments SET replies = NULL WHERE article_id = ?", d.ref.ID)
		change()
		return d.Guest().Entity("Comment", parent, "replyCount").Get("replyCount").Int()
	}
	assert.EqualValues(t, 2, countAfter(func() {}))
	assert.EqualValues(t, 3, countAfter(func() { d.reply(parent, "c") }))
	assert.EqualValues(t, 2, countAfter(func() { d.delete(first) }))
}

func TestBranchesProfilesAndActivityAreRangesOfIndexes(t *testing.T) {
	t.Parallel()
	d := start(t)
	parent := d.reply("", "parent")
	kept, deleted := d.reply(parent, "a"), d.reply(parent, "b")
	d.delete(deleted)
	d.Settle()
	statements := d.Statements(func() {
		d.Guest().Entity("Article", d.article, "topComments { nodes { replyCount replies { nodes { replyCount replies { nodes { id } } } } } }")
		d.Guest().Entity("User", d.author.ID, "comments { nodes { body } }")
		assert.Equal(t, []ids.ID{graph.ParseCommentID(kept).ID, 0}, hosttest.Call(d.Host, call.NewestComments, []event.ArticleRef{d.ref, {ID: 1, Board: 1}}))
	}, "comments", "threads")
	assert.Len(t, statements, 6, "the top level, one branch, a profile's three, and the newest")
	d.RequireSeeks(statements)
}

func TestHiddenArticleTakesItsCommentsOutOfSightAndBringsThemBack(t *testing.T) {
	t.Parallel()
	d := start(t)
	id, other, staff := d.reply("", "a"), d.reply("", "b"), d.WithRole(viewer.Moderator)
	changes := d.watch(d.article)
	d.Deliver(d.articles.SetState(d.ref, visibility.Hidden))

	assert.Equal(t, "null", d.state(id).Raw)
	assert.Equal(t, "null", d.Guest().Entity("Comment", id, "body").Raw)
	assert.Equal(t, "a", staff.Entity("Comment", id, "body").Get("body").Str)
	assert.Empty(t, staff.Entity("User", d.author.ID, "comments { nodes { id } }").Get("comments.nodes").Array())
	assert.Equal(t, "NO_ARTICLE", d.author.Reason(createComment, d.draft("", "b")))
	assert.Equal(t, "WITHHELD", staff.Reason(createComment, d.draft("", "b")))
	staff.Ask(deleteComment, vars{"id": other})
	for message := changes.Next(); message.Exists(); message = changes.Next() {
		assert.Equal(t, "CREATED", message.Get("data.commentChanged.kind").Str, "only what came before the hide")
	}

	d.Deliver(d.articles.SetState(d.ref, visibility.Live))
	d.assertThread(t, 1, "a")
}
