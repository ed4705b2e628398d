package moderation

import (
	"context"

	"madang/contract/event"
	"madang/contract/visibility"
	"madang/ent/moderationdb"
	"madang/ent/moderationdb/hold"
	"madang/ent/moderationdb/stored"
	"madang/internal/admin/verify"
	"madang/internal/batch"
	"madang/internal/ids"
	"madang/internal/store"
)

func (s *Service) logAction(ctx context.Context, done event.StaffAction) error {
	action := Action{Origin: done.ID, Kind: string(done.Kind), ActorID: done.Actor, UserID: done.User, Role: string(done.Role), BoardID: done.Board}
	if done.Post.ID != 0 {
		action.Posts = []stored.Post{named(done.Post, done.User)}
	}
	_, err := store.Write(ctx, s.db, func(tx *transaction) (*Action, error) { return insertAction(ctx, tx, action) })
	if moderationdb.IsConstraintError(err) {
		return nil // The event has come before.
	}
	return err
}

func (s *Service) followArticle(ctx context.Context, change event.ArticleChange) error {
	article := &change.Article
	if change.IsCreate() {
		if err := s.catchUp(ctx, []ids.ID{article.Author}, ofArticles, article.ID); err != nil {
			return err
		}
	}
	if change.Before == nil && article.State() != visibility.Held {
		return nil
	}
	_, err := s.toRequeue.Do(ctx, struct{}{}, article.Post())
	return err
}

func (s *Service) followThread(ctx context.Context, change event.ThreadChange) error {
	if change.Closed {
		return s.dropHolds(ctx, change.Article.ID)
	}
	comment := change.Subject()
	if change.Kind == event.Created {
		if err := s.catchUp(ctx, []ids.ID{change.Author}, ofComments, comment.ID); err != nil || change.State.IsListed() {
			return err
		}
	}
	if change.Kind == event.Edited || change.Kind == event.Disowned {
		return nil
	}
	_, err := s.toRequeue.Do(ctx, struct{}{}, comment.Post())
	return err
}

// dropHolds takes the held comments of a deleted article out of the queue.
func (s *Service) dropHolds(ctx context.Context, article ids.ID) error {
	for after := ""; ; {
		keys, err := s.db.Read.Hold.Query().Where(hold.Shard(article), hold.IDGT(after)).Order(hold.ByID()).Limit(verify.PageSize).IDs(ctx)
		if len(keys) == 0 || err != nil {
			return err
		}
		if err := s.requeue(ctx, batch.Map(keys, postOf)...); err != nil {
			return err
		}
		after = keys[len(keys)-1]
	}
}

func (s *Service) followLikes(ctx context.Context, change event.LikeChange) error {
	var came []ids.ID
	for _, liker := range change.Likers {
		if liker.Liked {
			came = append(came, liker.User)
		}
	}
	if change.Comment != 0 {
		return s.catchUp(ctx, came, ofCommentLikes, change.Comment)
	}
	return s.catchUp(ctx, came, ofArticleLikes, change.Article.ID)
}
