package moderation

import (
	"context"

	"madang/contract/event"
	"madang/ent/moderationdb"
	"madang/ent/moderationdb/stored"
	"madang/internal/batch"
	"madang/internal/clock"
	"madang/internal/ids"
	"madang/internal/store"
)

// Action is an entry of the log.
type Action = moderationdb.Action

// PostsOf is those that an action names.
func PostsOf(action *Action) []event.PostRef { return batch.Map(action.Posts, refOf) }

func refOf(post stored.Post) event.PostRef {
	return event.PostRef{ID: post.ID, Shard: post.Shard, IsComment: post.IsComment}
}

func named(post event.PostRef, author ids.ID) stored.Post {
	return stored.Post{ID: post.ID, Shard: post.Shard, IsComment: post.IsComment, Author: author}
}

// concerned is the users in whose logs an action stands.
func concerned(action *Action) []ids.ID {
	if action.UserID != 0 {
		return []ids.ID{action.UserID}
	}
	return batch.Distinct(batch.Map(action.Posts, func(post stored.Post) ids.ID { return post.Author }))
}

func subjectKey(user ids.ID, action *Action) string { return ids.Join(user, action.Origin, action.ID) }

// take logs an action that has work to do, and does that, or as much of it as a request may wait for.
func (s *Service) take(ctx context.Context, action Action) (*Action, error) {
	action.DueAt = new(clock.System().Add(lease))
	row, err := store.Write(ctx, s.db, func(tx *transaction) (*Action, error) { return insertAction(ctx, tx, action) })
	if err != nil {
		return nil, err
	}
	return s.begin(ctx, row), nil
}

func insertAction(ctx context.Context, tx *transaction, action Action) (*Action, error) {
	if action.ID = tx.NewID(); action.Origin == 0 {
		action.Origin = action.ID
	}
	users := concerned(&action)
	if len(users) == 1 {
		action.UserID = users[0]
	}
	row, err := tx.DB.Action.Create().SetID(action.ID).SetOrigin(action.Origin).SetKind(action.Kind).SetActorID(action.ActorID).
		SetUserID(action.UserID).SetPosts(action.Posts).SetReason(action.Reason).SetNillableUntil(action.Until).SetHidesPosts(action.HidesPosts).
		SetRole(action.Role).SetBoardID(action.BoardID).SetNillableDueAt(action.DueAt).Save(ctx)
	if err != nil {
		return nil, err
	}
	emitRuling(tx, row)
	return row, tx.DB.Subject.MapCreateBulk(users, func(subject *moderationdb.SubjectCreate, i int) { subject.SetID(subjectKey(users[i], row)) }).Exec(ctx)
}

// emitRuling tells of a ban, a hide, or the approval of posts that were held.
func emitRuling(tx *transaction, action *Action) {
	ruling := event.Ruling{Action: action.Origin, Kind: event.ActionKind(action.Kind), Reason: action.Reason}
	if ruling.Kind == event.Ban {
		ruling.Subjects = []event.Subject{{User: action.UserID}}
	}
	for _, post := range action.Posts {
		isRuledOn := ruling.Kind == event.Hide || ruling.Kind == event.Approve && post.HeldVersion != 0
		if isRuledOn && post.Author != action.ActorID {
			ruling.Subjects = append(ruling.Subjects, event.Subject{User: post.Author, Post: refOf(post)})
		}
	}
	if len(ruling.Subjects) > 0 {
		tx.Emit(event.StaffRuled.Event(0, ruling))
	}
}
