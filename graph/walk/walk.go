// Package walk takes a subgraph's checks through all users, boards or articles, by asking their owners.
package walk

import (
	"context"

	"madang/event"
	"madang/internal/audit"
	"madang/internal/ids"
	"madang/internal/rpc"
)

// Users walks every user.
func Users(peers *rpc.Client) audit.Walk[ids.ID] {
	return audit.Keyset(func(ctx context.Context, last ids.ID) ([]ids.ID, error) {
		return event.ScanUsers.Do(ctx, peers, event.Scan{After: last, Limit: audit.PageSize})
	})
}

// Slugs walks every board's slug.
func Slugs(peers *rpc.Client) audit.Walk[string] {
	return audit.Keys(boards(peers), func(b event.BoardEntry) string { return b.Slug })
}

// Boards walks every board.
func Boards(peers *rpc.Client) audit.Walk[ids.ID] {
	return audit.Keys(boards(peers), func(b event.BoardEntry) ids.ID { return b.ID })
}

func boards(peers *rpc.Client) audit.Walk[event.BoardEntry] {
	return audit.Keyset(func(ctx context.Context, last event.BoardEntry) ([]event.BoardEntry, error) {
		return event.ListBoards.Do(ctx, peers, event.BoardRange{AfterSlug: last.Slug, Limit: audit.PageSize})
	})
}

// Articles walks every article, deleted or not.
func Articles(peers *rpc.Client) audit.Walk[event.ArticleRef] { return ArticlesFrom(peers, 0) }

// ArticlesFrom is Articles without those whose IDs are below first.
func ArticlesFrom(peers *rpc.Client, first ids.ID) audit.Walk[event.ArticleRef] {
	return audit.Keys(states(peers, first), func(a event.ArticleState) event.ArticleRef { return a.ArticleRef })
}

// DeletedArticles walks the articles that were deleted, which is for good.
func DeletedArticles(peers *rpc.Client) audit.Walk[event.ArticleRef] {
	return func(ctx context.Context, visit func([]event.ArticleRef) error) error {
		return states(peers, 0)(ctx, func(page []event.ArticleState) error {
			var deleted []event.ArticleRef
			for _, article := range page {
				if article.Deleted {
					deleted = append(deleted, article.ArticleRef)
				}
			}
			if len(deleted) == 0 {
				return nil
			}
			return visit(deleted)
		})
	}
}

func states(peers *rpc.Client, first ids.ID) audit.Walk[event.ArticleState] {
	return audit.Keyset(func(ctx context.Context, last event.ArticleState) ([]event.ArticleState, error) {
		return event.ScanArticles.Do(ctx, peers, event.Scan{After: max(last.ID, first-1), Limit: audit.PageSize})
	})
}

// LiveAmong asks the owner about articles, and keeps those that are live.
func LiveAmong(ctx context.Context, peers *rpc.Client, articles []event.ArticleRef) (live []event.ArticleState, err error) {
	if len(articles) == 0 {
		return nil, nil
	}
	found, err := event.LoadArticleStates.Do(ctx, peers, articles)
	for _, article := range found {
		if article != nil && !article.Deleted {
			live = append(live, *article)
		}
	}
	return live, err
}
