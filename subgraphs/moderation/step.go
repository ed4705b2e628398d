package moderation

import (
	"cmp"
	"context"
	"slices"
	"time"

	"madang/contract/call"
	"madang/contract/event"
	"madang/contract/visibility"
	"madang/ent/moderationdb/stored"
	"madang/internal/batch"
	"madang/internal/ids"
	"madang/internal/worker"
)

const (
	// These keep an owner's transaction so short that other writers hardly wait for it.
	postsPerWrite, likesPerWrite = 10, 20
	// maxRest keeps a step within its lease when an owner is slow.
	maxRest = 100 * time.Millisecond
)

func markOf(action *Action) visibility.Mark {
	return visibility.Mark{Action: action.Origin, Undone: action.UndoneAt != nil}
}

// actorOf is who ordered the work that is now due.
func actorOf(action *Action) ids.ID { return cmp.Or(action.UndoneBy, action.ActorID) }

// step does the next part of an action's work, and moves its place on.
func (s *Service) step(ctx context.Context, action *Action) (finished bool, err error) {
	if action.Kind == string(event.Ban) {
		return s.stepBan(ctx, action)
	}
	if action.Kind == string(event.Approve) {
		err = s.release(ctx, action)
	} else {
		err = s.markPosts(ctx, action, PostsOf(action))
	}
	if err != nil {
		return false, err
	}
	action.Progress = len(action.Posts)
	// The posts' events would do this too, but staff look at the queue next.
	return true, s.requeue(ctx, PostsOf(action)...)
}

func (s *Service) markPosts(ctx context.Context, action *Action, posts []event.PostRef) error {
	for _, alike := range batch.Group(posts, isComment) {
		if err := markAll(ctx, call.OwnerOf(alike[0].IsComment).Mark.Via(s.peers), action, alike, postsPerWrite); err != nil {
			return err
		}
	}
	return nil
}

// markAll rests after each full write for as long as that took. Without the rest, the writes' events would pile up,
// and members' writes would queue for the disk behind all that follows from them.
func markAll[Target any](
	ctx context.Context, mark func(context.Context, call.Marking[Target]) (struct{}, error), action *Action, targets []Target, perWrite int,
) error {
	for some := range slices.Chunk(targets, perWrite) {
		began := time.Now()
		if _, err := mark(ctx, call.Marking[Target]{Mark: markOf(action), Actor: actorOf(action), Targets: some}); err != nil {
			return err
		}
		if len(some) == perWrite {
			worker.Sleep(ctx, min(time.Since(began), maxRest))
		}
	}
	return nil
}

func (s *Service) release(ctx context.Context, action *Action) error {
	held := slices.DeleteFunc(slices.Clone(action.Posts), func(post stored.Post) bool { return post.HeldVersion == 0 })
	if len(held) == 0 {
		return nil
	}
	for _, alike := range batch.Group(held, func(post stored.Post) bool { return post.IsComment }) {
		for some := range slices.Chunk(alike, postsPerWrite) {
			approval := call.Approval{
				Actor: action.ActorID, Posts: batch.Map(some, refOf), Versions: batch.Map(some, func(post stored.Post) int { return post.HeldVersion }),
			}
			if _, err := call.OwnerOf(approval.Posts[0].IsComment).Approve.Do(ctx, s.peers, approval); err != nil {
				return err
			}
		}
	}
	// An edit or a hide may have come first, and then nothing of that author's was approved.
	standings, err := s.standings(ctx, batch.Map(held, refOf))
	var trusted []ids.ID
	for _, post := range standings {
		if post.State.IsListed() {
			trusted = append(trusted, post.Author)
		}
	}
	if len(trusted) > 0 && err == nil {
		_, err = call.EndProbation.Do(ctx, s.peers, batch.Distinct(trusted))
	}
	return err
}
