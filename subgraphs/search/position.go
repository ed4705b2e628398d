package search

import (
	"strconv"
	"strings"

	"madang/contract/event"
	"madang/graph"
	"madang/subgraphs/search/index"
)

// position is the last hit that the viewer was given, and how many they have had. A rank in the index would tell
// them how many posts above it were left out.
type position struct {
	post  event.PostRef
	shown int
}

func (p position) String() string { return graph.PostID(p.post) + ":" + strconv.Itoa(p.shown) }

// parsePosition gives the zero position for anything else.
func parsePosition(text string) position {
	id, count, _ := strings.Cut(text, ":")
	post := graph.ParsePostID(id)
	shown, err := strconv.ParseInt(count, 10, 32)
	if post.ID == 0 || shown < 1 || err != nil {
		return position{}
	}
	return position{post: post, shown: int(shown)}
}

// List is the kind of cursor list that hits in this order are.
func List(order index.Order) graph.List {
	name := "relevant hits"
	if order == index.Newest {
		name = "newest hits"
	}
	return graph.List{Name: name, IsPosition: func(text string) bool { return parsePosition(text) != position{} }}
}
