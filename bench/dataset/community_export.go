package dataset

import (
	"io"
	"slices"
	"time"

	"madang/contract/event"
	"madang/internal/ids"
	"madang/subgraphs/comment"
	"madang/subgraphs/comment/path"
	"madang/subgraphs/follow"
)

// branchSize is a top-level comment and its replies.
const branchSize = 5

// Export writes the site's archive.
func (c *Community) Export(to io.Writer) error {
	w := newWriter(to, c.Epoch)
	c.writeUsers(w)
	c.writeFollows(w)
	for topic := range c.Topics {
		w.board(topic, Topic(topic))
	}
	w.board(c.SideBoard(), "side")
	w.article(c.LongThread(), c.Playing(Loner))
	if err := c.writeThread(w, c.LongThread(), c.Comments); err != nil {
		return err
	}
	for number := range c.Topics {
		ref := c.Discussion(number)
		w.article(ref, c.Playing(Loner))
		w.react(ref, c.Members)
		if err := c.writeThread(w, ref, PageSize); err != nil {
			return err
		}
	}
	for number := range c.Unliked {
		w.article(c.UnlikedArticle(number), c.Playing(Loner))
	}
	for number, author := range c.authors {
		ref := c.RecentArticle(number)
		w.article(ref, author)
		w.react(ref, c.Members)
		if err := c.writeThread(w, ref, w.random.IntN(branchSize)); err != nil {
			return err
		}
	}
	return w.finish()
}

func (c *Community) writeUsers(w *writer) {
	audiences := slices.Concat(c.Audience(OrdinaryFollowers), c.Audience(c.Broadcast))
	slices.Sort(audiences)
	for user := range c.Playing(parts) {
		w.user(user)
		if _, listens := slices.BinarySearch(audiences, user); listens || user < c.Members || user >= c.Followers {
			w.session(user)
		}
	}
}

func (c *Community) writeFollows(w *writer) {
	written := 0
	add := func(follower, followed int) {
		written++
		w.write(&follow.Record{ID: c.id(30*day, 0, 0) + ids.ID(written), Follower: c.User(follower), Followed: c.User(followed)})
	}
	for _, e := range c.graph.edges {
		add(e.follower, e.followed)
	}
	for part, followers := range []int{Celebrity: c.Followers, Ordinary: OrdinaryFollowers, Broadcaster: c.Broadcast} {
		for _, follower := range c.Audience(followers) {
			add(follower, c.Playing(Part(part)))
		}
	}
	// Regulars come first, so that even the narrow reader has a full page.
	regulars := c.Regulars()
	followed := slices.Clone(regulars)
	for member := 0; len(followed) < c.WideFollows; member++ {
		if !slices.Contains(regulars, member) {
			followed = append(followed, member)
		}
	}
	for i, member := range followed[:c.WideFollows] {
		add(c.Playing(WideReader), member)
		if i < NarrowFollows {
			add(c.Playing(NarrowReader), member)
		}
	}
}

func (c *Community) writeThread(w *writer, ref event.ArticleRef, comments int) error {
	if comments == 0 {
		return w.err
	}
	w.write(&comment.ThreadRecord{Article: ref.ID, Board: ref.Board, RepliesIssued: int64((comments + branchSize - 1) / branchSize)})
	var top path.Path
	for number := 0; number < comments && w.err == nil; number++ {
		r := comment.Record{
			ID: ids.FirstAt(ref.ID.Time().Add(time.Second)) + ids.ID(number), Article: ref.ID,
			Author: c.User(w.random.IntN(c.Members)), Version: 1, Body: w.prose.around(medianComment),
		}
		var err error
		if reply := number % branchSize; reply == 0 {
			top, err = path.Path("").Child(int64(number / branchSize))
			r.Path, r.RepliesIssued = top, branchSize-1
		} else {
			r.Path, err = top.Child(int64(reply - 1))
		}
		if err != nil {
			return err
		}
		w.write(&r)
	}
	return w.err
}
