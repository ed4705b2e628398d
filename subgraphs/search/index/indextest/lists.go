package indextest

import (
	"context"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"madang/internal/ids"
	"madang/subgraphs/search/index"
)

func filters(s *Site) {
	here, there := s.Article("", "snow"), s.articleOn(otherBoard, "", "snow")
	commentHere, commentThere := s.Comment(here, "snow"), s.Comment(there, "snow")
	there.Author, commentHere.Author = otherAuthor, otherAuthor
	s.Put(here, there, commentHere, commentThere)

	for name, test := range map[string]struct {
		request index.Request
		want    []index.Document
	}{
		"board":            {index.Request{Board: otherBoard}, []index.Document{there, commentThere}},
		"empty board":      {index.Request{Board: thirdBoard}, nil},
		"readable boards":  {index.Request{ExceptBoards: []ids.ID{otherBoard, thirdBoard}}, []index.Document{here, commentHere}},
		"unreadable board": {index.Request{Board: board, ExceptBoards: []ids.ID{board}}, nil},
		"author":           {index.Request{Author: otherAuthor}, []index.Document{there, commentHere}},
		"articles":         {index.Request{Kind: index.Articles}, []index.Document{here, there}},
		"comments":         {index.Request{Kind: index.Comments}, []index.Document{commentHere, commentThere}},
		"all together":     {index.Request{Board: board, Author: otherAuthor, Kind: index.Comments}, []index.Document{commentHere}},
	} {
		test.request.Query, test.request.Limit = s.Request("snow -rain").Query, 10
		for _, test.request.Order = range []index.Order{index.Newest, index.Relevance} {
			assert.ElementsMatch(s, Posts(test.want...), s.search(test.request), name)
		}
	}
}

func fillsAPageBehindUnreadablePosts(s *Site) {
	var documents []index.Document
	for range 30 {
		documents = append(documents, s.Article("", "snow fell all night"))
	}
	want := Posts(documents...)
	slices.Reverse(want)
	for range index.MaxRanked + 1 {
		documents = append(documents, s.articleOn(otherBoard, "", "snow"))
	}
	s.Put(documents...)

	request := s.Request("snow")
	request.ExceptBoards, request.Limit = []ids.ID{otherBoard}, len(want)
	for _, request.Order = range []index.Order{index.Newest, index.Relevance} {
		assert.Equal(s, want, s.search(request))
	}
}

func ranksSomeHundredsAfterAClosedArchive(s *Site) {
	var archive, readable []index.Document
	for range 250 {
		archive = append(archive, s.articleOn(otherBoard, "", "snow"))
	}
	for range 250 {
		readable = append(readable, s.Article("", "snow"))
	}
	s.Put(slices.Concat(archive, readable)...)

	request := s.Request("snow")
	request.Order, request.ExceptBoards = index.Relevance, []ids.ID{otherBoard}
	slices.Reverse(readable)
	assert.Equal(s, Posts(readable...), s.allPages(request, 100))
}

func pagesByNewest(s *Site) {
	article := s.Article("", "snow")
	twin := s.Comment(article, "snow")
	twin.Post.ID = article.Post.ID
	documents := []index.Document{article, twin}
	// Posts come hours apart, in bursts, and from an import that gives hundreds the same millisecond.
	id := article.Post.ID
	for _, gap := range []time.Duration{time.Hour, time.Second, time.Millisecond, 0} {
		for range 250 {
			id += ids.FirstAt(id.Time().Add(gap)) - ids.FirstAt(id.Time()) + 1
			comment := s.Comment(article, "snow")
			comment.Post.ID = id
			documents = append(documents, comment)
		}
	}
	want := Posts(documents...)
	slices.Reverse(want)

	rand.New(rand.NewPCG(3, 4)).Shuffle(len(documents), func(i, j int) { documents[i], documents[j] = documents[j], documents[i] })
	for some := range slices.Chunk(documents, 300) {
		s.Put(some...)
	}
	// The first size ends a page between the two posts that share an ID.
	for _, size := range []int{77, 500} {
		require.Equal(s, want, s.allPages(s.Request("snow"), size))
	}
	entries, err := s.engine.Entries(s.Context(), want)
	require.NoError(s, err)
	assert.Len(s, entries, len(want))
}

func ranksInTiers(s *Site) {
	// Each is longer and older than the next, so that only its tier puts it first.
	filler := func(n int) string { return strings.Repeat(" 그리고", n) }
	best := []index.Document{
		s.Article("영화를 walk"+filler(9), filler(90)),
		s.Article("영화는 walk"+filler(6), filler(60)),
		s.Article("walk", "영화를"+filler(30)),
		s.Article("walking", "영화는 영화는 walking walking"),
	}
	s.Put(best...)
	assert.Equal(s, Posts(best...), s.rank("영화를 walk"))
}

func ranksByBM25(s *Site) {
	often, once := s.Article("a", "snow snow snow b"), s.Article("a", "snow b c d")
	long := s.Article("a", "snow b c d"+strings.Repeat(" e", 30))
	inTitle, inBody := s.Article("rain", "wind b"), s.Article("b", "wind rain")
	rareTwice, commonTwice := s.Article("a", "hail hail fog"), s.Article("a", "hail fog fog")
	older, newer := s.Article("a", "sleet"), s.Article("a", "sleet")
	documents := []index.Document{often, once, long, inTitle, inBody, rareTwice, commonTwice, older, newer}
	for range 10 {
		documents = append(documents, s.Article("a", "fog"), s.Article("rain", "rain"))
	}
	s.Put(documents...)

	assert.Equal(s, Posts(often, once, long), s.rank("snow"))
	assert.Equal(s, Posts(inTitle, inBody), s.rank("rain wind"))
	assert.Equal(s, Posts(rareTwice, commonTwice), s.rank("hail fog"))
	assert.Equal(s, Posts(newer, older), s.rank("sleet"))
}

func relevanceEnds(s *Site) {
	exactTitle, looseTitle, exactBody := s.Article("walk", ""), s.Article("walking", ""), s.Article("", "walk")
	documents := []index.Document{exactTitle, looseTitle, exactBody}
	for range index.MaxRanked + 50 {
		documents = append(documents, s.Comment(exactBody, "walked"))
	}
	s.Put(documents...)

	request := s.Request("walk")
	request.Order = index.Relevance
	list := s.allPages(request, 300)
	require.Len(s, list, index.MaxRanked)
	assert.Equal(s, Posts(documents[:3]...), list[:3])
	assert.True(s, slices.IsSortedFunc(list[3:], index.CompareNewest), "equal posts are newest first")
	assert.Len(s, slices.Compact(slices.Clone(list)), index.MaxRanked)
	request.Limit = 2
	assert.Equal(s, list[:2], s.search(request))
	assert.Len(s, s.allPages(s.Request("walk"), 600), len(documents), "a list by Newest has no such end")
}

func stopsWithItsContext(s *Site) {
	s.Put(s.Article("", "snow"))
	ctx, cancel := context.WithCancel(s.Context())
	cancel()
	_, err := s.engine.Search(ctx, s.Request("snow"))
	assert.ErrorIs(s, err, context.Canceled)
}
