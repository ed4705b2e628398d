package media

import (
	"context"
	"slices"

	"madang/contract/call"
	"madang/contract/event"
	"madang/contract/upload"
	"madang/internal/batch"
	"madang/internal/ids"
)

// This file asks the owners of places which images they show. Nothing here comes from a cache.

// showing is an address of an upload in some place. The upload need not exist.
type showing struct {
	place place
	name  upload.Name
	// earlier means that only an earlier version of the post has it.
	earlier bool
	// authorless means that the post has lost its author, and so the name does not say whose image it is.
	authorless bool
}

func (s *Service) showings(ctx context.Context, places []place) (all []showing, err error) {
	for _, alike := range byKind(places) {
		for some := range slices.Chunk(alike, call.MaxTexts) {
			var found []showing
			switch some[0].kind {
			case inLogo:
				found, err = s.shownAsLogo(ctx)
			case inProfile:
				found, err = s.shownAsAvatars(ctx, some)
			default:
				found, err = s.shownInPosts(ctx, some)
			}
			if err != nil {
				return nil, err
			}
			all = append(all, found...)
		}
	}
	return all, nil
}

func (s *Service) shownAsLogo(ctx context.Context) ([]showing, error) {
	name, err := call.Logo.Do(ctx, s.peers, struct{}{})
	if name == "" {
		return nil, err
	}
	return []showing{{place: logo, name: name}}, err
}

func (s *Service) shownAsAvatars(ctx context.Context, profiles []place) (found []showing, err error) {
	users, err := call.LoadUsers.Do(ctx, s.peers, batch.Map(profiles, func(p place) ids.ID { return p.id }))
	for _, user := range users {
		if user != nil && user.Avatar != "" {
			found = append(found, showing{place: profileOf(user.ID), name: user.Avatar})
		}
	}
	return found, err
}

// shownInPosts takes posts of one kind. Their earlier versions count, so that a member cannot edit a reported
// image out of the staff's reach. Those of a deleted account do not, as it leaves only what readers see.
func (s *Service) shownInPosts(ctx context.Context, posts []place) (found []showing, err error) {
	owner := call.OwnerOf(posts[0].kind == inComment)
	texts, err := owner.Texts.Do(ctx, s.peers, batch.Map(posts, place.post))
	if err != nil {
		return nil, err
	}
	var edited []call.Standing
	for _, text := range texts {
		if text == nil {
			continue
		}
		for _, name := range inPost(text.Author, text.Body, text.Summary) {
			found = append(found, showing{place: placeOf(text.Post), name: name, authorless: text.Author == 0})
		}
		if text.Version > 1 && text.Author != 0 {
			edited = append(edited, text.Standing)
		}
	}
	earlier, err := s.shownEarlier(ctx, owner, edited)
	return append(found, earlier...), err
}

func (s *Service) shownEarlier(ctx context.Context, owner call.PostOwner, edited []call.Standing) (found []showing, err error) {
	versions := func(post call.Standing) int { return min(post.Version-1, event.MaxRevisions) }
	for posts := range batch.ChunkBy(edited, versions, call.MaxTexts) {
		refs := batch.Map(posts, func(post call.Standing) event.PostRef { return post.Post })
		bodies, err := owner.EarlierBodies.Do(ctx, s.peers, refs)
		if err != nil {
			return nil, err
		}
		for i, post := range posts {
			var names []upload.Name
			for _, body := range bodies[i] {
				names = append(names, upload.InBody(post.Author, body)...)
			}
			for _, name := range batch.Distinct(names) {
				found = append(found, showing{place: placeOf(post.Post), name: name, earlier: true})
			}
		}
	}
	return found, nil
}

// inPost takes nil for the summary of a comment.
func inPost(author ids.ID, body string, summary *event.Article) []upload.Name {
	var attached []string
	if summary != nil {
		attached = batch.Map(summary.Attachments, func(a event.Attachment) string { return a.URL })
	}
	return upload.InPost(author, body, attached)
}

// deletedAmong tells which uploaders have no account. Zero is one of them.
func (s *Service) deletedAmong(ctx context.Context, uploaders ...ids.ID) (map[ids.ID]bool, error) {
	deleted := map[ids.ID]bool{0: true}
	if uploaders = slices.DeleteFunc(batch.Distinct(uploaders), func(user ids.ID) bool { return user == 0 }); len(uploaders) == 0 {
		return deleted, nil
	}
	users, err := call.LoadUsers.Do(ctx, s.peers, uploaders)
	for i, user := range users {
		deleted[uploaders[i]] = user == nil
	}
	return deleted, err
}
