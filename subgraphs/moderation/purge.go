package moderation

import (
	"cmp"
	"context"
	"slices"

	"madang/contract/call"
	"madang/contract/event"
	"madang/contract/visibility"
	"madang/ent/moderationdb/action"
	"madang/internal/batch"
	"madang/internal/ids"
)

// A purge is a ban that also hides a user's posts and likes. It commits its row and then lists them. A write that
// raced it commits and then, by its event, looks for purges. So at least one of the two sees the other.

// The stages of a ban's work. Rows store these numbers.
const (
	banning = iota
	ofArticles
	ofComments
	ofArticleLikes
	ofCommentLikes
	stages
)

const purgePage = 100

// deed is a post or a like by the user who is purged.
type deed struct {
	// id says when it was made, and position where it stands in its stage's list.
	id, position ids.ID
	marks        visibility.Marks
	// It has one of these.
	post event.PostRef
	like call.Like
}

func (s *Service) stepBan(ctx context.Context, ban *Action) (finished bool, err error) {
	if ban.Stage == banning {
		ban.Stage++
		_, err := s.setBan(ctx, ban)
		return !ban.HidesPosts, err
	}
	deeds, err := s.deeds(ctx, ban.UserID, ban.Stage, ban.AfterID, purgePage)
	if err != nil {
		return false, err
	}
	if ban.Progress += len(deeds); len(deeds) == purgePage {
		ban.AfterID = deeds[purgePage-1].position
	} else {
		ban.Stage, ban.AfterID = ban.Stage+1, 0
	}
	return ban.Stage == stages, s.markDeeds(ctx, ban, deeds)
}

func (s *Service) deeds(ctx context.Context, user ids.ID, stage int, after ids.ID, limit int) ([]deed, error) {
	if stage >= ofArticleLikes {
		likes, err := call.ListLikes.Do(ctx, s.peers, call.LikerRange{User: user, OfComments: stage == ofCommentLikes, After: after, Limit: limit})
		return batch.Map(likes, func(l call.Like) deed {
			return deed{id: l.ID, position: cmp.Or(l.Comment, l.Article), marks: l.Marks, like: l}
		}), err
	}
	posts, err := call.OwnerOf(stage == ofComments).ByAuthor.Do(ctx, s.peers, call.AuthorRange{Author: user, After: after, Limit: limit})
	return batch.Map(posts, func(p call.Standing) deed {
		return deed{id: p.Post.ID, position: p.Post.ID, marks: p.Marks, post: p.Post}
	}), err
}

// markDeeds spares what the user did once the ban had ended. It asks for that end after the deeds were listed,
// so it knows of any end that came before one of them.
func (s *Service) markDeeds(ctx context.Context, purge *Action, deeds []deed) error {
	mark := markOf(purge)
	if deeds = slices.DeleteFunc(deeds, func(d deed) bool { return d.marks.Has(mark) }); len(deeds) == 0 {
		return nil
	}
	end, err := s.setBan(ctx, purge)
	if err != nil {
		return err
	}
	var posts []event.PostRef
	var likes []call.Like
	for _, d := range deeds {
		switch {
		case d.id >= end && !mark.Undone:
		case d.post.ID != 0:
			posts = append(posts, d.post)
		default:
			likes = append(likes, d.like)
		}
	}
	if err := s.markPosts(ctx, purge, posts); err != nil {
		return err
	}
	return markAll(ctx, call.MarkLikes.Via(s.peers), purge, likes, likesPerWrite)
}

// catchUp hides what these users have just done at one position of a stage, if a purge covers it.
func (s *Service) catchUp(ctx context.Context, users []ids.ID, stage int, position ids.ID) error {
	if len(users) == 0 {
		return nil
	}
	purges, err := s.purgesOf.Do(ctx, struct{}{}, users)
	for i := 0; i < len(purges) && err == nil; i++ {
		var deeds []deed
		if deeds, err = s.deeds(ctx, purges[i].UserID, stage, position-1, 1); err == nil {
			err = s.markDeeds(ctx, purges[i], deeds)
		}
	}
	return err
}

// usersPerQuery stays below the variables that SQLite lets a statement have.
const usersPerQuery = 5000

// findPurges answers each list of users with their purges that are in force.
func (s *Service) findPurges(ctx context.Context, _ struct{}, lists [][]ids.ID) ([][]*Action, error) {
	var all []*Action
	for users := range slices.Chunk(batch.Distinct(slices.Concat(lists...)), usersPerQuery) {
		rows, err := s.db.Read.Action.Query().Where(action.UserIDIn(users...), action.HidesPosts(true), action.UndoneAtIsNil()).All(ctx)
		if err != nil {
			return nil, err
		}
		all = append(all, rows...)
	}
	return batch.Map(lists, func(users []ids.ID) []*Action {
		return slices.DeleteFunc(slices.Clone(all), func(purge *Action) bool { return !slices.Contains(users, purge.UserID) })
	}), nil
}
