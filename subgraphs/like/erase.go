package like

import (
	"cmp"
	"context"

	"madang/contract/call"
	"madang/contract/event"
	"madang/ent/likedb/likecount"
	"madang/internal/events/jobs"
	"madang/internal/fault"
	"madang/internal/ids"
	"madang/internal/store"
)

// erase takes back the likes of an account that has ended. Its place passes over those of deleted posts, which
// have a purge of their own.
var erase = jobs.Kind[call.LikerRange]{Name: "erase_likes"}

// erasedAtOnce keeps a transaction so short that other writers hardly wait for it.
const erasedAtOnce = 20

func (s *Service) startErasing(ctx context.Context, ended event.Deletion) error {
	return store.Exec(ctx, s.db, func(tx *transaction) error {
		tx.Emit(erase.Start(ended.User, call.LikerRange{User: ended.User, Limit: erasedAtOnce}))
		return nil
	})
}

func (s *Service) eraseSome(ctx context.Context, work call.LikerRange) (*call.LikerRange, error) {
	found, err := s.listLikes(ctx, work)
	switch {
	case err != nil, len(found) == 0 && work.OfComments:
		return nil, err
	case len(found) == 0:
		work.OfComments, work.After = true, 0
		return &work, nil
	}
	last := found[len(found)-1]
	work.After = cmp.Or(last.Comment, last.Article)
	return &work, store.ExecEach(ctx, s.db, found, func(l call.Like) ids.ID { return l.Article }, func(tx *transaction, likes []call.Like) error {
		for _, l := range likes {
			if err := takeBack(ctx, tx, work.User, l); err != nil && !fault.Is(err, fault.NotFound) {
				return err
			}
		}
		return nil
	})
}

func takeBack(ctx context.Context, tx *transaction, user ids.ID, l call.Like) error {
	counted, err := tx.DB.LikeCount.Query().Where(likecount.ID(l.Article)).Only(ctx)
	if err != nil {
		return err
	}
	likes, err := lockLikes(ctx, tx, post{event.ArticleRef{ID: l.Article, Board: counted.BoardID}, l.Comment})
	if err != nil {
		return err
	}
	found, err := likes.likers(ctx, []ids.ID{user})
	if len(found) == 0 || err != nil {
		return err
	}
	count := likes.count().Value
	if !found[0].Withheld {
		count--
	}
	return change(ctx, tx, likes, 0, nil, []ids.ID{user}, count)
}
