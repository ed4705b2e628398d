package hot

import (
	"cmp"
	"math"

	"madang/contract/event"
	"madang/ent/hotdb"
	"madang/internal/ids"
)

// Ranked is an article's place in a list, as of one revision of its counts.
type Ranked struct {
	Score    int
	Article  event.ArticleRef
	Revision int
	// MovedTo says which board's list has it, unless that is its own. An entry leaves this out.
	MovedTo ids.ID `json:",omitempty"`
}

// maxScore is the most that a GraphQL Int holds.
const maxScore = math.MaxInt32

func (w Weights) rank(t *hotdb.Tally) Ranked {
	ranked := Ranked{Article: event.ArticleRef{ID: t.ID, Board: t.BoardID}, Revision: t.Revision, MovedTo: t.MovedTo}
	if !t.Deleted && !t.Withheld {
		ranked.Score = w.Like*t.Likes + w.Comment*t.Comments + w.View*t.Views
	}
	return ranked
}

// entry encodes a rank as the text that a cached list holds, which sorts by score and then by the article's
// age. It includes the revision, so that a score which returns to an earlier value makes a different entry. A
// late removal of the old entry then cannot remove the new one.
func (r Ranked) entry() string {
	return ids.Join(ids.ID(r.Score), r.Article.ID, r.Article.Board, ids.ID(r.Revision))
}

func parseEntry(entry string) (r Ranked) {
	var score, revision ids.ID
	ids.Split(entry, &score, &r.Article.ID, &r.Article.Board, &revision)
	r.Score, r.Revision = int(score), int(revision)
	return r
}

// list names one day's ranking: of a board, or of the whole site if board is zero.
type list struct {
	day   day
	board ids.ID
}

// holds reports whether the rank belongs in the list.
func (l list) holds(r Ranked) bool { return r.Score > 0 && (l.board == 0 || l.board == r.board()) }

func (r Ranked) board() ids.ID { return cmp.Or(r.MovedTo, r.Article.Board) }

func (l list) String() string { return ids.Join(l.day.first, l.day.end, l.board) }
