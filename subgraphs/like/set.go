package like

import (
	"cmp"
	"context"
	"slices"

	"madang/contract/call"
	"madang/contract/event"
	"madang/contract/viewer"
	"madang/internal/batch"
	"madang/internal/ids"
	"madang/internal/store"
)

// post is what can be liked: an article, or one of its comments. Both are on the article's shard.
type post struct {
	article event.ArticleRef
	// comment is zero for the article itself.
	comment ids.ID
}

// likeRequest is a user's like or unlike.
type likeRequest struct {
	by    viewer.Viewer
	liked bool
	// author is the comment's. An article's is found once for the whole batch.
	author ids.ID
}

// outcome is the count after one request of a batch, or why that one was refused.
type outcome struct {
	likes   int
	refusal error
}

// Set makes the viewer like an article or not, and returns its count. A repeat changes nothing.
func (s *Service) Set(ctx context.Context, by viewer.Viewer, article event.ArticleRef, liked bool) (int, error) {
	if err := by.MustSignIn(); err != nil {
		return 0, err
	}
	if article.ID == 0 {
		return 0, call.ErrNoArticle
	}
	done, err := s.requests.Do(ctx, post{article: article}, likeRequest{by: by, liked: liked})
	return done.likes, cmp.Or(err, done.refusal)
}

// SetOnComment is Set for a comment.
func (s *Service) SetOnComment(ctx context.Context, by viewer.Viewer, ref event.CommentRef, liked bool) (int, error) {
	if err := by.MustSignIn(); err != nil {
		return 0, err
	}
	comment, err := call.CheckComment.Do(ctx, s.peers, call.CommentQuery{By: by, Comment: ref})
	if comment == nil {
		return 0, cmp.Or(err, call.ErrNoComment)
	}
	if err := cmp.Or(call.MayAddTo(comment.Sight, call.ErrNoComment), by.MayWrite(), call.RefuseIfArchived(comment.Archived && liked)); err != nil {
		return 0, err
	}
	done, err := s.requests.Do(ctx, post{comment.Article, ref.ID}, likeRequest{by: by, liked: liked, author: comment.Author})
	return done.likes, err
}

// applyRequests applies a batch of one post's likes and unlikes in one transaction. Separate ones would only
// wait for each other on the count's lock.
func (s *Service) applyRequests(ctx context.Context, to post, requests []likeRequest) ([]outcome, error) {
	outcomes, author := make([]outcome, len(requests)), requests[0].author
	if to.comment == 0 {
		article, err := call.CheckArticle.Do(ctx, s.peers, to.article)
		if article == nil {
			return nil, cmp.Or(err, call.ErrNoArticle)
		}
		author = article.Author
		for i, r := range requests {
			outcomes[i].refusal = cmp.Or(call.MayAddTo(article.Sight(r.by), call.ErrNoArticle), r.by.MayWrite(), call.RefuseIfArchived(article.Archived && r.liked))
		}
	}
	if !slices.ContainsFunc(outcomes, func(o outcome) bool { return o.refusal == nil }) {
		return outcomes, nil
	}
	return outcomes, store.Exec(ctx, s.db, func(tx *transaction) error {
		likes, err := lockLikes(ctx, tx, to)
		if err != nil {
			return err
		}
		found, err := likes.likers(ctx, batch.Map(requests, func(r likeRequest) ids.ID { return r.by.User }))
		if err != nil {
			return err
		}
		var before, withheld []ids.ID
		for _, l := range found {
			if before = append(before, l.User); l.Withheld {
				withheld = append(withheld, l.User)
			}
		}
		after, count := slices.Clone(before), likes.count().Value
		others := count - len(before) + len(withheld)
		for i, r := range requests {
			if outcomes[i].refusal != nil {
				continue
			}
			after = without(after, r.by.User)
			if r.liked {
				after = append(after, r.by.User)
			}
			count = others + len(without(after, withheld...))
			outcomes[i].likes = count
		}
		return change(ctx, tx, likes, author, without(after, before...), without(before, after...), count)
	})
}

// change stores who came and who went, and says so even if that leaves the count as it was.
func change(ctx context.Context, tx *transaction, likes likesOfPost, author ids.ID, came, went []ids.ID, count int) error {
	if len(came)+len(went) == 0 {
		return nil
	}
	if err := likes.replace(ctx, came, went); err != nil {
		return err
	}
	told, err := likes.setCount(ctx, count)
	told.Author, told.At = author, tx.NewID()
	for i, user := range slices.Concat(came, went) {
		told.Likers = append(told.Likers, event.Liker{User: user, Liked: i < len(came), Version: likes.count().Version})
	}
	tx.Emit(event.LikesChanged.Event(told.Article.ID, told))
	return err
}

func without(users []ids.ID, others ...ids.ID) []ids.ID {
	return slices.DeleteFunc(slices.Clone(users), func(user ids.ID) bool { return slices.Contains(others, user) })
}
