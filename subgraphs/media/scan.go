package media

import (
	"context"

	"madang/contract/call"
	"madang/internal/batch"
	"madang/internal/ids"
)

// scan is a position among all the places that could use one member's images: the logo and their profile, their
// articles, and their comments. Member zero has the posts that have lost their authors.
type scan struct {
	member, stage, after ids.ID
}

// The stages of a scan. They are IDs so that a position is written as three of those.
const (
	scanProfile ids.ID = iota
	scanArticles
	scanComments
	scanEnded
)

// scanPage gives the next places, which may be none, and the position after them.
func (s *Service) scanPage(ctx context.Context, at scan) ([]place, scan, error) {
	nextStage := scan{member: at.member, stage: at.stage + 1}
	if at.stage == scanProfile {
		if at.member == 0 {
			return []place{logo}, nextStage, nil
		}
		return []place{logo, profileOf(at.member)}, nextStage, nil
	}
	owner := call.OwnerOf(at.stage == scanComments)
	posts, err := owner.ByAuthor.Do(ctx, s.peers, call.AuthorRange{Author: at.member, After: at.after, Limit: call.MaxTexts})
	places := batch.Map(posts, func(post call.Standing) place { return placeOf(post.Post) })
	if len(places) < call.MaxTexts {
		return places, nextStage, err
	}
	at.after = places[len(places)-1].id
	return places, at, err
}
