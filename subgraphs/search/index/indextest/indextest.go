// Package indextest is the one suite of tests that every engine passes.
package indextest

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"madang/contract/event"
	"madang/internal/batch"
	"madang/internal/ids"
	"madang/subgraphs/search/analysis"
	"madang/subgraphs/search/index"
)

// Run tests an engine. Each call of open gives an empty one, whose writes are found as soon as they return.
func Run(t *testing.T, open func(t *testing.T) index.Engine) {
	for _, test := range []struct {
		name string
		run  func(*Site)
	}{
		{"FindsByTheRules", findsByTheRules},
		{"AgreesWithANaiveMatcher", agreesWithANaiveMatcher},
		{"Filters", filters},
		{"FillsAPageBehindUnreadablePosts", fillsAPageBehindUnreadablePosts},
		{"RanksSomeHundredsAfterAClosedArchive", ranksSomeHundredsAfterAClosedArchive},
		{"PagesByNewestWhateverTheOrderOfWrites", pagesByNewest},
		{"RanksInTiers", ranksInTiers},
		{"RanksByBM25WithinATier", ranksByBM25},
		{"RelevanceEndsButKeepsOldTitles", relevanceEnds},
		{"LateDocumentsDoNotBringBackOldText", lateDocumentsAreIgnored},
		{"HitsTellTheRevisionThatMatched", hitsTellTheirRevision},
		{"CommentsFollowTheirArticle", commentsFollowTheirArticle},
		{"DeletedArticleTakesItsComments", deletedArticleTakesItsComments},
		{"ListsAndForgetsEntries", listsAndForgetsEntries},
		{"ErasingKeepsTheRest", erasingKeepsTheRest},
		{"StopsWithItsContext", stopsWithItsContext},
	} {
		t.Run(test.name, func(t *testing.T) { test.run(NewSite(t, open(t))) })
	}
}

// Boards and authors. They are too large for a float, as real ones are.
const (
	board ids.ID = 1<<61 + 1 + iota
	otherBoard
	thirdBoard
	author
	otherAuthor
)

// Site makes up posts, and puts them in an engine.
type Site struct {
	*testing.T
	engine index.Engine
	last   ids.ID
}

// NewSite starts with no posts.
func NewSite(t *testing.T, engine index.Engine) *Site {
	return &Site{T: t, engine: engine, last: ids.FirstAt(time.Date(2025, time.March, 1, 0, 0, 0, 0, time.UTC))}
}

func (s *Site) nextID() ids.ID {
	s.last = ids.FirstAt(s.last.Time().Add(time.Minute)) + 1
	return s.last
}

// Article makes the newest post so far, and does not put it.
func (s *Site) Article(title, body string) index.Document {
	return s.articleOn(board, title, body)
}

func (s *Site) articleOn(board ids.ID, title, body string) index.Document {
	post := event.PostRef{ID: s.nextID(), Shard: board}
	return analysis.Analyse(index.Entry{Post: post, Revision: 1, Board: board, Author: author}, title, body)
}

// Comment is as Article.
func (s *Site) Comment(on index.Document, body string) index.Document {
	post := event.PostRef{ID: s.nextID(), Shard: on.Post.ID, IsComment: true}
	return analysis.Analyse(index.Entry{Post: post, Revision: 1, Author: author}, "", body)
}

// Edited is the next revision of a post.
func Edited(document index.Document, title, body string) index.Document {
	document.Revision++
	return analysis.Analyse(document.Entry, title, body)
}

// Put stores documents in one call.
func (s *Site) Put(documents ...index.Document) {
	s.Helper()
	require.NoError(s, s.engine.Put(s.Context(), documents))
}

// Request asks for all matches, by Newest.
func (s *Site) Request(typed string) index.Request {
	s.Helper()
	query, err := analysis.Parse(typed)
	require.NoError(s, err)
	return index.Request{Query: query, Order: index.Newest, Limit: index.MaxRanked}
}

// Find gives a query's matches, newest first.
func (s *Site) Find(typed string) []event.PostRef {
	s.Helper()
	return s.search(s.Request(typed))
}

func (s *Site) rank(typed string) []event.PostRef {
	s.Helper()
	request := s.Request(typed)
	request.Order = index.Relevance
	return s.search(request)
}

func (s *Site) search(request index.Request) []event.PostRef {
	s.Helper()
	hits, err := s.engine.Search(s.Context(), request)
	require.NoError(s, err)
	return postsOf(hits)
}

// allPages follows a list to its end.
func (s *Site) allPages(request index.Request, size int) []event.PostRef {
	s.Helper()
	var list []index.Hit
	for request.Limit = size; ; request.After = list[len(list)-1] {
		hits, err := s.engine.Search(s.Context(), request)
		require.NoError(s, err)
		require.LessOrEqual(s, len(hits), size)
		require.Less(s, len(list), 2*index.MaxRanked, "the list does not end")
		if list = append(list, hits...); len(hits) < size {
			return postsOf(list)
		}
	}
}

func postsOf(hits []index.Hit) []event.PostRef {
	return append([]event.PostRef{}, batch.Map(hits, func(hit index.Hit) event.PostRef { return hit.Post })...)
}

// Posts names documents as Find does.
func Posts(documents ...index.Document) []event.PostRef {
	return append([]event.PostRef{}, batch.Map(documents, func(d index.Document) event.PostRef { return d.Post })...)
}
