package read

import (
	"context"
	"slices"
	"strings"

	"madang/contract/call"
	"madang/contract/event"
	"madang/contract/viewer"
	"madang/graph"
	"madang/internal/batch"
	"madang/internal/cache"
	"madang/internal/ids"
	"madang/internal/text"
)

// firstPage is the directory's only key. Later pages are rare, and come from the owner.
const firstPage = "first"

// BoardList is the boards by cursor.
var BoardList = graph.List{Name: "boards", IsPosition: func(text string) bool {
	_, ok := call.ParseBoardPlace(text)
	return ok
}}

// Board is a board. Its count loads as an Article's parts do.
type Board struct {
	*event.Board
	counts *lazy[event.Count]
	index  int
}

// ArticleCount is the number of articles that the board lists.
func (b *Board) ArticleCount(ctx context.Context) (*int, error) {
	return countOf(b.counts.at(ctx, b.index))
}

func (s *Service) declareBoards(store *cache.Store) {
	s.boards = cache.NewTable(store, "board", ids.ID.String)
	s.settings = cache.NewPart(s.boards, "settings", func(b *event.Board) int { return b.Version }, call.LoadBoards.Via(s.peers))
	s.articleCounts = cache.NewPart(s.boards, "articles", countVersion, call.CountArticles.Via(s.peers))
	s.slugs = cache.NewPart(cache.NewTable(store, "slug", strings.Clone), "board", cache.Unversioned, call.ResolveSlugs.Via(s.peers))
	s.directory = cache.NewPart(cache.NewTable(store, "directory", strings.Clone), "boards", cache.Unversioned, s.loadDirectory)
}

// Boards reads boards for a viewer. One that they may not read is nil, like one that never was.
func (s *Service) Boards(ctx context.Context, by viewer.Viewer, boards []ids.ID) []batch.Result[Board] {
	results := s.allBoards(ctx, boards)
	for i, board := range results {
		if board.Value != nil && call.RequireBoard(by, board.Value.Board) != nil {
			results[i].Value = nil
		}
	}
	return results
}

// Board reads one board, or returns nil.
func (s *Service) Board(ctx context.Context, by viewer.Viewer, id ids.ID) (*Board, error) {
	return s.Boards(ctx, by, []ids.ID{id})[0].Unpack()
}

// cachedBoards answers other subgraphs.
func (s *Service) cachedBoards(ctx context.Context, boards []ids.ID) ([]*event.Board, error) {
	found := make([]*event.Board, len(boards))
	for i, board := range s.settings.Get(ctx, boards) {
		if board.Err != nil {
			return nil, board.Err
		}
		found[i] = board.Value
	}
	return found, nil
}

// allBoards reads boards in one round trip, whoever may read them.
func (s *Service) allBoards(ctx context.Context, boards []ids.ID) []batch.Result[Board] {
	rows := s.boards.Read(ctx, boards)
	var found []cache.Row[ids.ID]
	counts := &lazy[event.Count]{load: func(ctx context.Context) []batch.Result[event.Count] { return s.articleCounts.From(ctx, found) }}
	results := make([]batch.Result[Board], len(boards))
	for i, settings := range s.settings.From(ctx, rows) {
		if results[i].Err = settings.Err; settings.Value != nil {
			results[i].Value = &Board{Board: settings.Value, counts: counts, index: len(found)}
			found = append(found, rows[i])
		}
	}
	return results
}

// BoardBySlug finds a board, or returns nil.
func (s *Service) BoardBySlug(ctx context.Context, by viewer.Viewer, slug string) (*Board, error) {
	if slug = strings.TrimSpace(slug); !event.SlugPattern.MatchString(slug) {
		return nil, text.CheckCharacters("slug", slug)
	}
	board, err := s.boardAt(ctx, slug)
	if board != nil && board.Deleted {
		// Another board may have the slug by now.
		_ = s.slugs.Forget(ctx, []string{slug}) // If the cache is down, the owner answers.
		board, err = s.boardAt(ctx, slug)
	}
	if board == nil || call.RequireBoard(by, board.Board) != nil {
		return nil, err
	}
	return board, nil
}

func (s *Service) boardAt(ctx context.Context, slug string) (*Board, error) {
	id, err := s.slugs.One(ctx, slug)
	if id == nil {
		return nil, err
	}
	return s.allBoards(ctx, []ids.ID{*id})[0].Unpack()
}

// Pinned reads those of a board's pinned articles that it lists.
func (s *Service) Pinned(ctx context.Context, by viewer.Viewer, board *Board) []batch.Result[Article] {
	if len(board.Pins) == 0 {
		return nil
	}
	pinned := s.articlesIf(ctx, board.Pins, func(state *call.ArticleState) bool { return state.IsListed(by, board.ID) })
	return slices.DeleteFunc(pinned, func(article batch.Result[Article]) bool { return article.Value == nil && article.Err == nil })
}

// BoardSlice reads the viewer's boards from a cursor on.
func (s *Service) BoardSlice(ctx context.Context, by viewer.Viewer, slice graph.Slice) (graph.Stretch[Board], error) {
	return graph.Fill(ctx, slice, func(after string, limit int) (stretch graph.Stretch[Board], err error) {
		entries, err := s.boardEntries(ctx, after, limit)
		places := batch.Map(entries, call.BoardEntry.Place)
		for i, board := range s.Boards(ctx, by, batch.Map(entries, func(e call.BoardEntry) ids.ID { return e.ID })) {
			stretch.Add(places[i], board)
		}
		stretch.Next = graph.NextAfter(places, limit)
		return stretch, err
	})
}

func (s *Service) boardEntries(ctx context.Context, after string, limit int) ([]call.BoardEntry, error) {
	if after != "" {
		return call.ListBoards.Do(ctx, s.peers, call.BoardRange{After: after, Limit: limit})
	}
	entries, err := s.directory.One(ctx, firstPage)
	if entries == nil {
		return nil, err
	}
	return (*entries)[:min(len(*entries), limit)], nil
}

func (s *Service) loadDirectory(ctx context.Context, _ []string) ([]*[]call.BoardEntry, error) {
	entries, err := call.ListBoards.Do(ctx, s.peers, call.BoardRange{Limit: graph.MaxPageSize + 1})
	return []*[]call.BoardEntry{&entries}, err
}
