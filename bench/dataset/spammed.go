package dataset

import (
	"io"
	"time"

	"madang/contract/event"
	"madang/contract/viewer"
	"madang/internal/ids"
	"madang/subgraphs/comment"
	"madang/subgraphs/comment/path"
	"madang/subgraphs/follow"
	"madang/subgraphs/like"
)

// The users of a Spammed site, who are all signed in. Members have the numbers below SpammedMembers.
const (
	SpammedMembers = 100
	Spammer        = SpammedMembers
	Moderator      = SpammedMembers + 1

	spammerFollowers = 10
)

// Spammed is a site with one board, on which members have written as many recent articles as Deeds. The Spammer has
// liked each, commented on every other, and written half as many articles in between.
type Spammed struct {
	Epoch
	Deeds int
}

// Article is one of the members'. It counts from the oldest, and those with even numbers have the Spammer's comment.
func (s *Spammed) Article(number int) event.ArticleRef {
	return event.ArticleRef{ID: s.id(recentSpan, (recentSpan-time.Hour)/time.Duration(s.Deeds), number), Board: s.Board(0)}
}

// Export writes the site's archive.
func (s *Spammed) Export(to io.Writer) error {
	first, err := path.Path("").Child(0)
	if err != nil {
		return err
	}
	w := newWriter(to, s.Epoch)
	for user := range Moderator {
		w.user(user)
		w.session(user)
	}
	w.userWithRole(Moderator, viewer.Moderator)
	w.session(Moderator)
	for user := range spammerFollowers {
		w.write(&follow.Record{ID: s.id(30*day, time.Millisecond, user), Follower: s.User(user), Followed: s.User(Spammer)})
	}
	w.board(0, HistorySlug)
	for number := 0; number < s.Deeds && w.err == nil; number++ {
		ref := s.Article(number)
		w.article(ref, number%SpammedMembers)
		w.write(&like.Record{ID: w.nextID(), Article: ref.ID, Board: ref.Board, User: s.User(Spammer)})
		if number%2 == 0 {
			later := ids.FirstAt(ref.ID.Time().Add(time.Second))
			w.article(event.ArticleRef{ID: later, Board: ref.Board}, Spammer)
			w.write(&comment.ThreadRecord{Article: ref.ID, Board: ref.Board, RepliesIssued: 1})
			w.write(&comment.Record{ID: later, Article: ref.ID, Author: s.User(Spammer), Path: first, Version: 1, Body: w.prose.around(medianComment)})
		}
	}
	return w.finish()
}
