package takeout

import (
	"cmp"
	"context"
	"iter"
	"slices"
	"time"

	"madang/contract/call"
	"madang/contract/event"
	"madang/contract/visibility"
	"madang/graph"
	"madang/internal/batch"
	"madang/internal/ids"
)

const (
	pageSize = 500
	// postsAtOnce is few, as each may be long.
	postsAtOnce = 20
)

type profile struct {
	ID          string    `json:"id"`
	Handle      string    `json:"handle"`
	DisplayName string    `json:"displayName,omitempty"`
	Bio         string    `json:"bio,omitempty"`
	Email       *string   `json:"email,omitempty"`
	Avatar      string    `json:"avatar,omitempty"`
	Role        string    `json:"role"`
	CreatedAt   time.Time `json:"createdAt"`
}

type post struct {
	ID          string             `json:"id"`
	Board       string             `json:"board,omitempty"`
	Article     string             `json:"article,omitempty"`
	State       visibility.State   `json:"state,omitempty"`
	CreatedAt   time.Time          `json:"createdAt"`
	Title       string             `json:"title,omitempty"`
	Body        string             `json:"body"`
	Attachments []event.Attachment `json:"attachments,omitempty"`
}

type like struct {
	Post    string    `json:"post"`
	LikedAt time.Time `json:"likedAt"`
}

type user struct {
	ID     string `json:"id"`
	Handle string `json:"handle"`
}

// pagesOf reads on from each page's last place, until that is zero.
func pagesOf(read func(after ids.ID) (items []any, last ids.ID, err error)) iter.Seq2[[]any, error] {
	return func(yield func([]any, error) bool) {
		for after := ids.ID(0); ; {
			items, last, err := read(after)
			if !yield(items, err) || last == 0 || err != nil {
				return
			}
			after = last
		}
	}
}

// posts has also those that are held or hidden, or on a board that the member can no longer read.
func (w writer) posts(ctx context.Context, owner call.PostOwner) iter.Seq2[[]any, error] {
	return pagesOf(func(after ids.ID) (items []any, last ids.ID, err error) {
		found, err := owner.ByAuthor.Do(ctx, w.peers, call.AuthorRange{Author: w.user, After: after, Limit: postsAtOnce})
		if len(found) == 0 || err != nil {
			return nil, 0, err
		}
		texts, err := owner.Texts.Do(ctx, w.peers, batch.Map(found, func(p call.Standing) event.PostRef { return p.Post }))
		for _, text := range texts {
			if text != nil {
				items = append(items, postOf(text))
			}
		}
		return items, found[len(found)-1].Post.ID, err
	})
}

func postOf(text *call.Text) post {
	p := post{ID: graph.PostID(text.Post), State: text.State, CreatedAt: text.Post.ID.TimeOr(text.CreatedAt), Body: text.Body}
	if article := text.Summary; article != nil {
		p.Board, p.Title, p.Attachments = graph.BoardID(article.CurrentBoard()), article.Title, article.Attachments
	} else {
		p.Article = graph.ArticleID(text.Article)
	}
	return p
}

func (w writer) likes(ctx context.Context) iter.Seq2[[]any, error] {
	return func(yield func([]any, error) bool) {
		for _, ofComments := range []bool{false, true} {
			for items, err := range w.likesOf(ctx, ofComments) {
				if !yield(items, err) {
					return
				}
			}
		}
	}
}

func (w writer) likesOf(ctx context.Context, ofComments bool) iter.Seq2[[]any, error] {
	return pagesOf(func(after ids.ID) (items []any, last ids.ID, err error) {
		found, err := call.ListLikes.Do(ctx, w.peers, call.LikerRange{User: w.user, OfComments: ofComments, After: after, Limit: pageSize})
		for _, l := range found {
			liked := event.ArticleRef{ID: l.Article, Board: l.Board}.Post()
			if ofComments {
				liked = event.CommentRef{ID: l.Comment, Article: l.Article}.Post()
			}
			items, last = append(items, like{Post: graph.PostID(liked), LikedAt: l.ID.Time().UTC()}), cmp.Or(l.Comment, l.Article)
		}
		return items, last, err
	})
}

func (w writer) followers(ctx context.Context) iter.Seq2[[]any, error] {
	return pagesOf(func(after ids.ID) ([]any, ids.ID, error) {
		found, err := call.ListFollowers.Do(ctx, w.peers, call.FollowerRange{User: w.user, After: after, Limit: pageSize})
		if err != nil {
			return nil, 0, err
		}
		items, err := w.users(ctx, found.IDs)
		return items, found.Next, err
	})
}

// following and blocks come whole, as a user can have only so many.
func (w writer) following(ctx context.Context) iter.Seq2[[]any, error] {
	return func(yield func([]any, error) bool) {
		followed, err := call.ListFollowed.Do(ctx, w.peers, call.FollowedQuery{Follower: w.user})
		if err != nil {
			yield(nil, err)
			return
		}
		yield(w.users(ctx, followed))
	}
}

func (w writer) blocks(ctx context.Context) iter.Seq2[[]any, error] {
	return func(yield func([]any, error) bool) {
		blocks, err := call.ListBlocks.Do(ctx, w.peers, w.user)
		if err != nil {
			yield(nil, err)
			return
		}
		yield(w.users(ctx, batch.Map(blocks, func(b call.Block) ids.ID { return b.Blocked })))
	}
}

func (w writer) users(ctx context.Context, all []ids.ID) (items []any, err error) {
	for some := range slices.Chunk(all, pageSize) {
		found, err := call.LoadUsers.Do(ctx, w.peers, some)
		if err != nil {
			return nil, err
		}
		for _, u := range found {
			if u != nil {
				items = append(items, user{ID: graph.UserID(u.ID), Handle: u.Handle})
			}
		}
	}
	return items, nil
}
