package rowstest

import (
	"cmp"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"madang/internal/ids"
	"madang/subgraphs/timeline/rows"
)

// model is the plainest list that meets the contract.
type model map[rows.Entry]bool

func (m model) read(wanted rows.Range) []rows.Entry {
	entries := slices.DeleteFunc(slices.Collect(maps.Keys(m)), func(e rows.Entry) bool {
		return e.Article.ID < wanted.Since || (wanted.Before != 0 && e.Article.ID >= wanted.Before)
	})
	slices.SortFunc(entries, func(a, b rows.Entry) int { return cmp.Compare(b.Article.ID, a.Article.ID) })
	return nilIfEmpty(entries[:min(wanted.Limit, len(entries))])
}

func (s *suite) agreesWithModel(t *testing.T) {
	dice := rand.New(rand.NewPCG(1, 2))
	users := []ids.ID{s.newUser(), s.newUser(), s.newUser(), s.newUser()}
	posts, homes := map[ids.ID]model{}, map[ids.ID]model{}
	for _, user := range users {
		posts[user], homes[user] = model{}, model{}
	}
	articles := make([]rows.Entry, 150)
	for i := range articles {
		articles[i] = s.posts(pick(dice, users)).entry(time.Duration(dice.IntN(360))*day, ids.ID(i))
	}
	bound := func() ids.ID { return pick(dice, []ids.ID{0, pick(dice, articles).Article.ID}) }

	for step := range 200 {
		post := pick(dice, articles)
		require.NoError(t, s.store.AddPosts(t.Context(), post))
		posts[post.Author][post] = true

		readers := []ids.ID{pick(dice, users), pick(dice, users)} // Now and then the same one twice.
		require.NoError(t, s.store.Deliver(t.Context(), readers, []rows.Entry{post}))
		for _, reader := range readers {
			homes[reader][post] = true
		}

		user, wanted := pick(dice, users), rows.Range{Before: bound(), Since: bound(), Limit: 1 + dice.IntN(20)}
		require.Equal(t, posts[user].read(wanted), s.posts(user).read(t, wanted), "posts at step %d: %+v", step, wanted)
		require.Equal(t, homes[user].read(wanted), s.home(user).read(t, wanted), "home at step %d: %+v", step, wanted)
	}
}

func pick[T any](dice *rand.Rand, from []T) T { return from[dice.IntN(len(from))] }
