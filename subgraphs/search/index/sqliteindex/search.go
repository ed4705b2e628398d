package sqliteindex

import (
	"context"
	"database/sql"
	"slices"

	"madang/contract/event"
	"madang/internal/batch"
	"madang/internal/ids"
	"madang/subgraphs/search/index"
)

// Search implements index.Engine.
func (x *Index) Search(ctx context.Context, request index.Request) ([]index.Hit, error) {
	if len(request.Query.Words) == 0 || request.Limit <= 0 {
		return nil, nil
	}
	s, err := x.newSearch(ctx, request)
	if err != nil {
		return nil, err
	}
	if request.Order == index.Relevance {
		return s.byRelevance(ctx)
	}
	found, err := s.newest(ctx, anyForm.expression(request.Query.Words...), request.After.Post, request.Limit)
	return batch.Map(found, func(m match) index.Hit { return index.Hit{Post: m.post, Revision: int(m.revision)} }), err
}

// search is a request, with its filters in the form that statements take.
type search struct {
	index.Request
	readers *pool
	// narrowing goes at the end of each FTS5 query, and exceptBoards is a JSON array.
	narrowing, exceptBoards string
}

func (x *Index) newSearch(ctx context.Context, request index.Request) (*search, error) {
	s := &search{Request: request, readers: x.readers, exceptBoards: jsonArray(append([]ids.ID{0}, request.ExceptBoards...))}
	if request.Author != 0 {
		s.narrowing += " AND " + quote(authorTerm(request.Author))
	}
	if request.Board != 0 {
		// A post's terms stay as they are when its thread moves, so these only narrow the search, and threads decides.
		homes, err := all(ctx, x.readers, single[ids.ID], `SELECT DISTINCT home FROM threads WHERE board = ? AND board <> home`, request.Board)
		if err != nil {
			return nil, err
		}
		homes = append(homes, request.Board, unknownHome)
		s.narrowing += " AND " + anyOf(batch.Map(homes, func(home ids.ID) string { return quote(homeTerm(home)) }))
	}
	for _, phrase := range request.Query.Excluded {
		s.narrowing += " NOT " + anyForm.expression(index.Word{Exact: phrase})
	}
	return s, nil
}

// match is a post that a statement found.
type match struct {
	key              int64
	post             event.PostRef
	revision, length int64
	// occurrences has a count for each phrase of the FTS5 query. Only a search by relevance reads it.
	occurrences []byte
}

// columns converts the IDs, which database/sql would otherwise read by way of their text.
func (m *match) columns() []any {
	return []any{&m.key, (*int64)(&m.post.ID), (*int64)(&m.post.Shard), &m.post.IsComment, &m.revision, &m.length, &m.occurrences}
}

// The parts that the two statements for matches share.
const (
	matchColumns = `id, shard, is_comment, revision, length, iif(:counted, occurrences(texts), NULL)
		FROM texts
			CROSS JOIN posts ON key = texts.rowid
			CROSS JOIN threads ON article = iif(is_comment, shard, id)
		WHERE texts MATCH :expression`
	isWanted = `is_comment IN (NOT :articles, :comments)
		AND :board IN (0, board) AND board NOT IN (SELECT value FROM json_each(:exceptBoards))`
)

// The driver interrupts a statement only until its first row. The outer ORDER BY has all the work done by then.
// EXISTS is tested once, and saves reading the terms' lists for a range that has no posts.
const selectHighest = `
	SELECT * FROM (
		SELECT key, ` + matchColumns + ` AND texts.rowid BETWEEN :low AND :high
			AND EXISTS (SELECT 1 FROM posts WHERE key BETWEEN :low AND :high)
			AND (id, is_comment) < (:beforeID, :beforeComment) AND ` + isWanted + `
		ORDER BY texts.rowid DESC LIMIT :most
	) ORDER BY +key DESC`

// selectAny counts the matches that are not wanted towards its limit, so that it never reads through a closed
// board. Their key is negative. Without the inner order, SQLite would sort all matches before it applied the limit.
const selectAny = `
	SELECT * FROM (
		SELECT iif(` + isWanted + `, key, -1), ` + matchColumns + `
		ORDER BY texts.rowid LIMIT :most
	) ORDER BY 1`

func (s *search) read(ctx context.Context, statement, expression string, most int, more ...any) ([]match, error) {
	return all(ctx, s.readers, (*match).columns, statement, append(more,
		sql.Named("counted", s.Order == index.Relevance),
		sql.Named("expression", expression+s.narrowing),
		sql.Named("articles", s.Kind != index.Comments), sql.Named("comments", s.Kind != index.Articles),
		sql.Named("board", s.Board), sql.Named("exceptBoards", s.exceptBoards),
		sql.Named("most", most))...)
}

// matches gives those with the highest keys in a range. A negative most is no limit.
func (s *search) matches(ctx context.Context, expression string, before event.PostRef, keys keyRange, most int) ([]match, error) {
	return s.read(ctx, selectHighest, expression, most,
		sql.Named("low", keys.low), sql.Named("high", keys.high),
		sql.Named("beforeID", before.ID), sql.Named("beforeComment", before.IsComment))
}

// few is how many matches are read in the hope that there are no more.
const few = 200

// allOrNewest gives all matches in no order, or the newest n if there are more. Most of a rare word's cost is finding
// its terms in each segment, which newest does once for each level.
func (s *search) allOrNewest(ctx context.Context, expression string, n int) ([]match, error) {
	most := min(few, n)
	found, err := s.read(ctx, selectAny, expression, most)
	if len(found) < most || err != nil {
		return slices.DeleteFunc(found, func(m match) bool { return m.key < 0 }), err
	}
	return s.newest(ctx, expression, event.PostRef{}, n)
}

// newest gives the first n matches after a post, by index.CompareNewest. It reads little more than those.
func (s *search) newest(ctx context.Context, expression string, after event.PostRef, n int) ([]match, error) {
	if after.ID == 0 {
		after.ID = ids.Max
	}
	var (
		found  []match
		oldest ids.ID
	)
	for _, l := range levels {
		some, err := s.matches(ctx, expression, after, l.keys(oldest, after.ID), n)
		if err != nil {
			return nil, err
		}
		found = append(found, some...)
		if len(some) == n {
			// Keys within a tick are in no order, so the rest of the last one may have newer posts.
			last := some[n-1]
			rest, err := s.matches(ctx, expression, after, keyRange{l.tick(last.post.ID).low, last.key - 1}, -1)
			if err != nil {
				return nil, err
			}
			found = append(found, rest...)
		}
		slices.SortFunc(found, func(a, b match) int { return index.CompareNewest(a.post, b.post) })
		if len(found) >= n {
			found, oldest = found[:n], found[n-1].post.ID
		}
	}
	return found, nil
}
