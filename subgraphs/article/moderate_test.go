package article_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"madang/contract/call"
	"madang/contract/event"
	"madang/contract/visibility"
	"madang/graph"
	"madang/internal/apitest"
	"madang/subgraphs/internal/hosttest"
)

func (f forum) hide(id string) {
	hosttest.Call(f.Host, call.Articles.Mark, call.Marking[event.PostRef]{
		Mark: visibility.Mark{Action: f.NewID()}, Targets: []event.PostRef{graph.ParsePostID(id)},
	})
}

func (f forum) stateOf(id string) visibility.State {
	return hosttest.Call(f.Host, call.CheckArticle, graph.ParseArticleID(id)).State
}

func TestEveryTextIsScreenedAndApprovalIsForTheVersionThatStaffSaw(t *testing.T) {
	t.Parallel()
	h := hosttest.New(t)
	hosttest.Answer(h, call.Screen, func(post call.Screening) bool { return strings.Contains(strings.Join(post.Texts, " "), "spam") })
	f := startOn(h)
	author := f.Member()
	author.Screened = true
	for _, spam := range []struct {
		field string
		value any
	}{
		{"title", "spam"}, {"body", "spam"},
		{"attachments", []vars{{"url": "https://example.com/spam.png"}}}, {"attachments", []vars{{"url": "https://example.com/a.png", "alt": "spam"}}},
	} {
		draft := vars{"boardId": f.general, "body": "hello"}
		edited := create(author, draft)
		assert.Equal(t, 1, f.count(f.general))
		author.Ask(updateArticle, vars{"input": vars{"id": edited, "expectedVersion": 1, spam.field: spam.value}})
		draft[spam.field] = spam.value
		assert.Equal(t, []visibility.State{visibility.Held, visibility.Held}, []visibility.State{f.stateOf(edited), f.stateOf(create(author, draft))}, spam)
		assert.Zero(t, f.count(f.general))
	}
	for _, change := range hosttest.Published(h, event.ArticleChanged) {
		assert.False(t, change.Article.Version > 1 && change.Article.State().IsListed(), "an event shows the new text as live")
	}

	id := create(author, vars{"boardId": f.general, "body": "spam"})
	author.Ask(updateArticle, vars{"input": vars{"id": id, "expectedVersion": 1, "body": "worse spam"}})
	for i, want := range []visibility.State{visibility.Held, visibility.Live} {
		hosttest.Call(h, call.Articles.Approve, call.Approval{Posts: []event.PostRef{graph.ParsePostID(id)}, Versions: []int{i + 1}})
		assert.Equal(t, want, f.stateOf(id))
		assert.Equal(t, i, f.count(f.general))
	}
}

func TestArticleKeepsItsLastTwentyVersionsUntilItIsDeleted(t *testing.T) {
	t.Parallel()
	f := start(t)
	author := f.Member()
	id, neighbour := create(author, vars{"boardId": f.general, "title": "title 1", "body": "body 1"}), f.post("kept")
	f.admin.Ask(updateArticle, vars{"input": vars{"id": neighbour, "expectedVersion": 1, "body": "edited"}})
	var want []string
	var written []time.Time
	for version := 1; version <= 23; version++ {
		f.Clock.Advance(time.Minute)
		author.Ask(updateArticle, vars{"input": vars{
			"id": id, "expectedVersion": version, "title": fmt.Sprint("title ", version+1), "body": fmt.Sprint("body ", version+1),
		}})
		want = slices.Insert(want, 0, fmt.Sprintf(`[%d,"title %[1]d","body %[1]d"]`, version))
		written = slices.Insert(written, 0, f.Clock.Now())
	}
	const fields = "revisions { version title body createdAt }"
	for _, by := range []*hosttest.User{author, f.admin} {
		got := by.Entity("Article", id, fields).Get("revisions")
		assert.Equal(t, want[:20], apitest.Strings(got.Get("#.[version,title,body]")))
		assert.WithinDuration(t, written[1], got.Get("0.createdAt").Time(), 0, "a version has the time at which it was written")
	}
	for _, by := range []*hosttest.User{f.Guest(), f.Member()} {
		assert.JSONEq(t, `{"revisions":null}`, by.Entity("Article", id, fields).Raw)
	}

	author.Ask(deleteArticle, vars{"id": id})
	assert.JSONEq(t, `{"revisions":null}`, f.admin.Entity("Article", id, fields).Raw)
	assert.Equal(t, 1, f.Rows("revisions"), "only its neighbour's is left")
}

func TestMoveIsRefusedOnlyIntoAnArchivedBoard(t *testing.T) {
	t.Parallel()
	f := start(t)
	id, attic := f.post("hello"), f.newBoard("attic")
	old := create(f.admin, vars{"boardId": attic, "body": "old"})
	f.admin.Ask(updateBoard, vars{"input": vars{"id": attic, "archived": true}})
	assert.Equal(t, "ARCHIVED", f.admin.Reason(moveArticle, vars{"id": id, "to": attic}))
	assert.True(t, hosttest.Call(f.Host, call.CheckArticle, graph.ParseArticleID(old)).Archived)
	f.move(old, f.general)
	assert.False(t, hosttest.Call(f.Host, call.CheckArticle, graph.ParseArticleID(old)).Archived)
	assert.Equal(t, "BAD_USER_INPUT writers", f.admin.Refusal(updateBoard, vars{"input": vars{"id": attic, "writers": "EVERYONE"}}))
}
