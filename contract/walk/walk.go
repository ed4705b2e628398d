// Package walk lists all users, boards or articles, a page at a time, for a subgraph's verify checks. It asks
// the subgraphs that own them.
package walk

import (
	"context"

	"madang/contract/call"
	"madang/contract/event"
	"madang/internal/admin/verify"
	"madang/internal/ids"
	"madang/internal/rpc"
)

// Users walks every user.
func Users(peers *rpc.Client) verify.Walk[ids.ID] {
	return verify.Keyset(verify.Itself, func(ctx context.Context, last ids.ID) ([]ids.ID, error) {
		return call.ScanUsers.Do(ctx, peers, call.Scan{After: last, Limit: verify.PageSize})
	})
}

// DeletedUsers walks every account that has ended.
func DeletedUsers(peers *rpc.Client) verify.Walk[ids.ID] {
	return verify.Keyset(verify.Itself, func(ctx context.Context, last ids.ID) ([]ids.ID, error) {
		return call.ScanDeletedUsers.Do(ctx, peers, call.Scan{After: last, Limit: verify.PageSize})
	})
}

// Slugs walks every board's slug.
func Slugs(peers *rpc.Client) verify.Walk[string] {
	return verify.Keys(boards(peers), slugOf)
}

// Boards walks every board.
func Boards(peers *rpc.Client) verify.Walk[ids.ID] {
	return verify.Keys(boards(peers), func(b call.BoardEntry) ids.ID { return b.ID })
}

func boards(peers *rpc.Client) verify.Walk[call.BoardEntry] {
	return verify.Keyset(call.BoardEntry.Place, func(ctx context.Context, last string) ([]call.BoardEntry, error) {
		return call.ListBoards.Do(ctx, peers, call.BoardRange{After: last, Limit: verify.PageSize})
	})
}

func slugOf(b call.BoardEntry) string { return b.Slug }

// Articles walks every article, deleted or not. The newest come first, since they are read most.
func Articles(peers *rpc.Client) verify.Walk[event.ArticleRef] { return ArticlesFrom(peers, 0) }

// ArticlesFrom is Articles without those whose IDs are below first.
func ArticlesFrom(peers *rpc.Client, first ids.ID) verify.Walk[event.ArticleRef] {
	return verify.Keys(states(peers, first), func(a call.ArticleState) event.ArticleRef { return a.ArticleRef })
}

// AuthorsFrom walks the author of each article of ArticlesFrom.
func AuthorsFrom(peers *rpc.Client, first ids.ID) verify.Walk[ids.ID] {
	return verify.Keys(states(peers, first), func(a call.ArticleState) ids.ID { return a.Author })
}

// LiveArticles walks the articles that are not deleted, each with its state.
func LiveArticles(peers *rpc.Client) verify.Walk[call.ArticleState] {
	return verify.Expand(states(peers, 0), func(article call.ArticleState) []call.ArticleState {
		if article.IsGone() {
			return nil
		}
		return []call.ArticleState{article}
	})
}

// DeletedArticles walks the deleted articles.
func DeletedArticles(peers *rpc.Client) verify.Walk[event.ArticleRef] {
	return verify.Expand(states(peers, 0), func(article call.ArticleState) []event.ArticleRef {
		if !article.IsGone() {
			return nil
		}
		return []event.ArticleRef{article.ArticleRef}
	})
}

func states(peers *rpc.Client, first ids.ID) verify.Walk[call.ArticleState] {
	position := func(article call.ArticleState) ids.ID { return article.ID }
	return verify.Shared("articles from "+first.String(), verify.Keyset(position, func(ctx context.Context, last ids.ID) ([]call.ArticleState, error) {
		return call.ScanArticles.Do(ctx, peers, call.Scan{After: max(0, first-1), Before: last, Limit: verify.PageSize})
	}))
}

// Comments walks every comment and placeholder.
func Comments(peers *rpc.Client) verify.Walk[event.CommentRef] {
	position := func(comment event.CommentRef) ids.ID { return comment.ID }
	return verify.Keyset(position, func(ctx context.Context, last ids.ID) ([]event.CommentRef, error) {
		return call.ScanComments.Do(ctx, peers, call.Scan{After: last, Limit: verify.PageSize})
	})
}

// HeldComments walks the comments that wait for staff.
func HeldComments(peers *rpc.Client) verify.Walk[event.CommentRef] {
	return verify.Stretches(func(ctx context.Context, after ids.ID) ([]event.CommentRef, ids.ID, error) {
		held, err := call.ScanHeldComments.Do(ctx, peers, after)
		return held.Comments, held.Next, err
	})
}

// LiveAmong asks the owner about articles, and keeps those that are not gone for good.
func LiveAmong(ctx context.Context, peers *rpc.Client, articles []event.ArticleRef) (live []call.ArticleState, err error) {
	if len(articles) == 0 {
		return nil, nil
	}
	found, err := call.LoadArticleStates.Do(ctx, peers, articles)
	for _, article := range found {
		if !article.IsGone() {
			live = append(live, *article)
		}
	}
	return live, err
}
