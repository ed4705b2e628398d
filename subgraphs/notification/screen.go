package notification

import (
	"context"
	"slices"
	"sync"

	"madang/contract/call"
	"madang/contract/event"
	"madang/contract/viewer"
	"madang/contract/visibility"
	"madang/ent/notificationdb"
	"madang/ent/notificationdb/liker"
	"madang/internal/batch"
	"madang/internal/ids"
)

// screen decides what one user gets of their rows at this moment. It asks the posts' owners and not read's cache,
// because a live count hears of a change by the same event as that cache, and could read it too soon.
type screen struct {
	*Service
	by viewer.Viewer
	// blocked is in order.
	blocked func() ([]ids.ID, error)
}

func (s *Service) screenFor(ctx context.Context, by viewer.Viewer) screen {
	return screen{s, by, sync.OnceValues(func() ([]ids.ID, error) {
		blocks, err := call.ListBlocks.Do(ctx, s.peers, by.User)
		return slices.Sorted(slices.Values(batch.Map(blocks, func(b call.Block) ids.ID { return b.Blocked }))), err
	})}
}

// keep returns the rows that the user gets, and takes blocked users out of their likers.
func (s screen) keep(ctx context.Context, rows []*Notification) (kept []*Notification, err error) {
	for some := range slices.Chunk(slices.Clone(rows), rowsPerWrite) {
		if some, err = s.fromUnblocked(ctx, some); err != nil {
			return nil, err
		}
		if some, err = s.inSight(ctx, some); err != nil {
			return nil, err
		}
		kept = append(kept, some...)
	}
	return kept, nil
}

func (s screen) fromUnblocked(ctx context.Context, rows []*Notification) ([]*Notification, error) {
	blocked, err := s.blocked()
	if len(blocked) == 0 || err != nil {
		return rows, err
	}
	if err := s.discountLikers(ctx, rows, blocked); err != nil {
		return nil, err
	}
	return slices.DeleteFunc(rows, func(n *Notification) bool { return has(blocked, n.ActorID) }), nil
}

// discountLikers leaves a blocked actor only in a notification that has no other.
func (s screen) discountLikers(ctx context.Context, rows []*Notification, blocked []ids.ID) error {
	shared := slices.DeleteFunc(slices.Clone(rows), func(n *Notification) bool { return n.ActorCount < 2 })
	if len(shared) == 0 {
		return nil
	}
	counts, err := countLikers(ctx, s.db.Read, liker.UserID(s.by.User), liker.NotificationIDIn(batch.Map(shared, idOf)...), liker.ActorIDIn(blocked...))
	if err != nil {
		return err
	}
	for _, n := range shared {
		if n.ActorCount -= counts[n.ID]; !has(blocked, n.ActorID) {
			continue
		}
		last, err := lastLiker(ctx, s.db.Read, n, liker.ActorIDNotIn(blocked...))
		if err == nil {
			n.ActorID = last.ActorID
		} else if !notificationdb.IsNotFound(err) {
			return err
		}
	}
	return nil
}

func has(sorted []ids.ID, id ids.ID) bool {
	_, found := slices.BinarySearch(sorted, id)
	return found
}

// inSight keeps a post that is in no list only for the news that staff have hidden it.
func (s screen) inSight(ctx context.Context, rows []*Notification) ([]*Notification, error) {
	var articles []event.ArticleRef
	var comments []event.CommentRef
	for _, n := range rows {
		if n.ArticleID != 0 {
			articles = append(articles, postOf(n).article)
		}
		if n.CommentID != 0 {
			comments = append(comments, PostOf(n).Comment())
		}
	}
	articleStates, err := askEach(ctx, call.LoadArticleStates.Via(s.peers), articles)
	if err != nil {
		return nil, err
	}
	commentStates, err := askEach(ctx, call.CommentStates.Via(s.peers), comments)
	return slices.DeleteFunc(rows, func(n *Notification) bool {
		if n.ArticleID == 0 {
			return false
		}
		sight := articleStates[postOf(n).article].Sight(s.by)
		if n.CommentID != 0 {
			sight = min(sight, visibility.Of(s.by, commentStates[PostOf(n).Comment()]))
		}
		return sight == visibility.None || sight != visibility.Listed && n.Kind != kindModeration
	}), err
}

// askEach makes a batched call for the distinct keys, unless there are none.
func askEach[K comparable, V any](ctx context.Context, ask func(context.Context, []K) ([]V, error), keys []K) (map[K]V, error) {
	found := map[K]V{}
	if keys = batch.Distinct(keys); len(keys) == 0 {
		return found, nil
	}
	values, err := ask(ctx, keys)
	for i, value := range values {
		found[keys[i]] = value
	}
	return found, err
}
