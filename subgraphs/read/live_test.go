package read_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"madang/internal/apitest"
	"madang/internal/teststores"
)

func (s *site) watch(articles ...string) *apitest.Subscription {
	const counts = `subscription($ids: [ID!]!) { counts: articleCounts(articleIds: $ids) { articleId deleted likeCount commentCount viewCount } }`
	return s.Guest().Subscribe(counts, vars{"ids": articles})
}

func TestLiveCountsStartWithASnapshotAndEndWithTheDelete(t *testing.T) {
	t.Parallel()
	s := start(t)
	articles := s.post(2)
	live, deleted := articles[0], articles[1]
	s.Deliver(s.delete(deleted), s.like(live))

	counts := s.watch("nonsense", deleted, live, live, s.Member().ID)
	assert.JSONEq(t, `{"articleId":"`+live+`","deleted":false,"likeCount":1,"commentCount":0,"viewCount":0}`, counts.Next().Get("data.counts").Raw)
	s.Deliver(s.comment(live))
	assert.EqualValues(t, 1, counts.Next().Get("data.counts.commentCount").Int())
	s.Deliver(s.delete(live))
	assert.JSONEq(t, `{"articleId":"`+live+`","deleted":true,"likeCount":null,"commentCount":null,"viewCount":null}`, counts.Next().Get("data.counts").Raw)
	assert.False(t, counts.Next().Exists())
}

func TestLiveCountsTakeOneToAHundredIDs(t *testing.T) {
	t.Parallel()
	s := start(t)
	for _, n := range []int{0, 101} {
		refusal := s.watch(make([]string, n)...).Next()
		assert.JSONEq(t, `{"code":"BAD_USER_INPUT","field":"articleIds"}`, refusal.Get("errors.0.extensions.{code,field}").Raw)
	}
}

func TestBurstOfLikesIsMergedIntoItsFinalCount(t *testing.T) {
	t.Parallel()
	s := start(t)
	id := s.post(1)[0]
	// The snapshot is held up for the whole burst, so that all of it has to fit in one more message.
	held, release := s.commentLoads.Hold()
	counts := s.watch(id)
	teststores.Receive(t, held)
	for range 10 {
		s.Deliver(s.like(id))
	}
	release()
	assert.Len(t, counts.Until("data.counts.likeCount", "10"), 2)
}
