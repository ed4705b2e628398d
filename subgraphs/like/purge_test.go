package like_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestPurgeOfMoreLikesThanOneChunkGoesOnToTheEnd(t *testing.T) {
	t.Parallel()
	h, articles := start(t)
	deleted, kept := articles.Add(), articles.Add()
	likes := [][]any{{h.NewID(), kept.ID, h.NewID()}}
	for range 2500 {
		likes = append(likes, []any{h.NewID(), deleted.ID, h.NewID()})
	}
	h.Insert("likes (id, article_id, user_id)", likes)
	h.Deliver(articles.Delete(deleted))
	assert.Equal(t, 1, h.Rows("likes"))
}
