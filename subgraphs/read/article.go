package read

import (
	"context"
	"maps"
	"slices"

	"madang/contract/call"
	"madang/contract/event"
	"madang/contract/viewer"
	"madang/contract/visibility"
	"madang/internal/batch"
	"madang/internal/cache"
	"madang/internal/ids"
)

// Article is an article that is not gone, with the board that it is on.
type Article struct {
	*event.Article
	On    *Board
	row   cache.Row[event.ArticleRef]
	page  *articlePage
	index int
}

type articlePage struct {
	likes, comments lazy[event.Count]
	bodies          lazy[call.Body]
}

// Likes is the like count.
func (a *Article) Likes(ctx context.Context) (*int, error) {
	return countOf(a.page.likes.at(ctx, a.index))
}

// Comments is the comment count.
func (a *Article) Comments(ctx context.Context) (*int, error) {
	return countOf(a.page.comments.at(ctx, a.index))
}

// Body is the article's Markdown.
func (a *Article) Body(ctx context.Context) (string, error) {
	body := a.page.bodies.at(ctx, a.index)
	if body.Err != nil {
		return "", body.Err
	}
	if body.Value == nil || body.Value.Markdown == "" {
		return "", call.ErrNoArticle // It was deleted just now.
	}
	return body.Value.Markdown, nil
}

// Facts is what decides who sees it, and what may be added to it.
func (a *Article) Facts() *call.ArticleState {
	if a == nil {
		return nil
	}
	return call.StateOf(a.Article, a.On.Board)
}

func (s *Service) declareArticles(store *cache.Store) {
	s.articles = cache.NewTable(store, "article", refText)
	s.summaries = cache.NewPart(s.articles, "summary", (*event.Article).Revision, call.LoadArticles.Via(s.peers))
	s.likes = cache.NewPart(s.articles, "likes", countVersion, call.CountLikes.Via(s.peers))
	s.comments = cache.NewPart(s.articles, "comments", countVersion, call.CountComments.Via(s.peers))
	// A body has a key of its own, so that a list never loads it.
	s.bodies = cache.NewPart(cache.NewTable(store, "markdown", refText), "body", func(b *call.Body) int { return b.Version }, call.LoadBodies.Via(s.peers))
}

// Articles reads articles for a viewer. One that they do not see is nil, like one that never was.
func (s *Service) Articles(ctx context.Context, by viewer.Viewer, refs []event.ArticleRef) []batch.Result[Article] {
	return s.articlesIf(ctx, refs, func(state *call.ArticleState) bool { return state.Sight(by) != visibility.None })
}

// Article reads one article.
func (s *Service) Article(ctx context.Context, by viewer.Viewer, ref event.ArticleRef) (*Article, error) {
	if ref.ID == 0 {
		return nil, nil
	}
	return s.Articles(ctx, by, []event.ArticleRef{ref})[0].Unpack()
}

// allArticles is for no viewer in particular, so the caller must apply the rule.
func (s *Service) allArticles(ctx context.Context, refs []event.ArticleRef) []batch.Result[Article] {
	return s.articlesIf(ctx, refs, func(*call.ArticleState) bool { return true })
}

// articlesIf reads articles in one round trip, and their boards in another. It keeps the wanted ones.
func (s *Service) articlesIf(ctx context.Context, refs []event.ArticleRef, wanted func(*call.ArticleState) bool) []batch.Result[Article] {
	rows := s.articles.Read(ctx, refs)
	summaries := s.summaries.From(ctx, rows)
	boards := s.boardsOf(ctx, summaries)
	results := make([]batch.Result[Article], len(refs))
	var kept []*Article
	for i, summary := range summaries {
		if summary.Value == nil || summary.Value.State().IsFinal() {
			results[i].Err = summary.Err
			continue
		}
		board := boards[summary.Value.CurrentBoard()]
		results[i].Err = board.Err
		if article := (&Article{Article: summary.Value, On: board.Value, row: rows[i]}); board.Value != nil && wanted(article.Facts()) {
			results[i].Value, kept = article, append(kept, article)
		}
	}
	s.makePage(kept...)
	return results
}

func (s *Service) boardsOf(ctx context.Context, articles []batch.Result[event.Article]) map[ids.ID]batch.Result[Board] {
	boards := map[ids.ID]batch.Result[Board]{}
	for _, article := range articles {
		if article.Value != nil && !article.Value.State().IsFinal() {
			boards[article.Value.CurrentBoard()] = batch.Result[Board]{}
		}
	}
	if keys := slices.Collect(maps.Keys(boards)); len(keys) > 0 {
		for i, board := range s.allBoards(ctx, keys) {
			boards[keys[i]] = board
		}
	}
	return boards
}

// makePage has the articles load their other parts together.
func (s *Service) makePage(articles ...*Article) {
	page := &articlePage{}
	for i, article := range articles {
		article.page, article.index = page, i
	}
	rows := batch.Map(articles, func(a *Article) cache.Row[event.ArticleRef] { return a.row })
	page.likes.load = func(ctx context.Context) []batch.Result[event.Count] { return s.likes.From(ctx, rows) }
	page.comments.load = func(ctx context.Context) []batch.Result[event.Count] { return s.comments.From(ctx, rows) }
	page.bodies.load = func(ctx context.Context) []batch.Result[call.Body] { return s.bodiesOf(ctx, articles) }
}

// states leaves a nil for an article that is gone.
func (s *Service) states(ctx context.Context, refs []event.ArticleRef) ([]*call.ArticleState, error) {
	states := make([]*call.ArticleState, len(refs))
	for i, article := range s.allArticles(ctx, refs) {
		if article.Err != nil {
			return nil, article.Err
		}
		states[i] = article.Value.Facts()
	}
	return states, nil
}

func (s *Service) checkArticle(ctx context.Context, ref event.ArticleRef) (*call.ArticleState, error) {
	article := s.allArticles(ctx, []event.ArticleRef{ref})[0]
	return article.Value.Facts(), article.Err
}

func refText(ref event.ArticleRef) string { return ids.Join(ref.ID, ref.Board) }

func countVersion(count *event.Count) int { return count.Version }

func countOf(count batch.Result[event.Count]) (*int, error) {
	if count.Value == nil {
		return nil, count.Err
	}
	return &count.Value.Value, nil
}
