package dataset

import (
	"slices"
	"strconv"
	"time"

	"madang/contract/event"
)

const (
	// OrdinaryFollowers is how many follow the Ordinary author.
	OrdinaryFollowers = 100
	// NarrowFollows is how many the NarrowReader follows.
	NarrowFollows = 20
	// MaxAge is how long a Community can be kept. Later, its articles begin to leave the hot lists.
	MaxAge = 3 * day

	recentSpan = 5 * day
)

// Part is a user with a part to play in some figure. All are signed in.
type Part int

// The parts.
const (
	// Celebrity is followed by all members and fans.
	Celebrity Part = iota
	// Ordinary is followed by OrdinaryFollowers of them.
	Ordinary
	// Broadcaster is followed by Shape.Broadcast of them.
	Broadcaster
	// Loner has no followers.
	Loner
	// WideReader follows Shape.WideFollows members.
	WideReader
	// NarrowReader follows NarrowFollows members.
	NarrowReader
	parts
)

// Shape is the size of a Community.
type Shape struct {
	// Members are signed in, follow each other, and write the Recent articles on the Topics boards.
	Members, Topics, Recent int
	// Followers counts the members, and the fans who come after them and only follow.
	Followers int
	// Broadcast must be below the fan-out threshold.
	Broadcast, WideFollows int
	// Comments is the length of the long thread.
	Comments int
	// Unliked is how many more articles there are, which start with no likes.
	Unliked int
}

// Community is a site with many boards, a follower graph and a long thread.
type Community struct {
	Epoch
	Shape
	graph Graph
	// authors has one for each recent article.
	authors []int
}

// NewCommunity grows the shape, if the graph has more users than that has members.
func NewCommunity(shape Shape, graph Graph) *Community {
	shape.Members = max(shape.Members, graph.Users)
	shape.Followers = max(shape.Followers, shape.Members)
	c := &Community{Shape: shape, graph: graph}
	random := newRandom()
	c.authors = slices.Repeat(c.Regulars(), PageSize)
	for len(c.authors) < c.Recent {
		c.authors = append(c.authors, random.IntN(c.Members))
	}
	random.Shuffle(len(c.authors), func(i, j int) { c.authors[i], c.authors[j] = c.authors[j], c.authors[i] })
	return c
}

// Playing is the number of the user who has a part.
func (c *Community) Playing(part Part) int { return c.Followers + int(part) }

// Regulars are the members who wrote half of the recent articles, a page each.
func (c *Community) Regulars() []int { return Spread(c.Recent/2/PageSize, c.Members) }

// Audience is the followers of the Ordinary author or of the Broadcaster, given their number. They are
// signed in, and include the first and the last of the Celebrity's.
func (c *Community) Audience(followers int) []int { return Spread(followers, c.Followers) }

// HomeReaders are the members whose home timelines have a full page.
func (c *Community) HomeReaders() (readers []int) {
	written, delivered := make([]int, c.Members), make([]int, c.Members)
	for _, author := range c.authors {
		written[author]++
	}
	for _, e := range c.graph.edges {
		delivered[e.follower] += written[e.followed]
	}
	for member, entries := range delivered {
		if entries >= PageSize {
			readers = append(readers, member)
		}
	}
	return readers
}

// Topic is the slug of the board with that number.
func Topic(number int) string { return "topic-" + strconv.Itoa(number) }

// SideBoard is the number of the board for what must not change the topics' pages.
func (c *Community) SideBoard() int { return c.Topics }

// RecentArticle counts from the oldest.
func (c *Community) RecentArticle(number int) event.ArticleRef {
	return event.ArticleRef{ID: c.id(recentSpan, (recentSpan-time.Hour)/time.Duration(c.Recent), number), Board: c.Board(number % c.Topics)}
}

// UnlikedArticle is one of Shape.Unliked.
func (c *Community) UnlikedArticle(number int) event.ArticleRef {
	return event.ArticleRef{ID: c.id(recentSpan+time.Hour, time.Millisecond, number), Board: c.Board(c.SideBoard())}
}

// Discussion is an article with one page of comments. There are as many as Shape.Topics.
func (c *Community) Discussion(number int) event.ArticleRef {
	return event.ArticleRef{ID: c.id(recentSpan+day/2, time.Minute, number), Board: c.Board(c.SideBoard())}
}

// LongThread is the article with Shape.Comments comments.
func (c *Community) LongThread() event.ArticleRef {
	return event.ArticleRef{ID: c.id(recentSpan+day, 0, 0), Board: c.Board(c.SideBoard())}
}

// Spread picks at least two numbers evenly from those below limit, the first and the last included.
func Spread(count, limit int) []int {
	picked := make([]int, count)
	for i := range picked {
		picked[i] = i * (limit - 1) / (count - 1)
	}
	return picked
}
