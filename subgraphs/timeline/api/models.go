package api

import (
	"madang/contract/event"
	"madang/graph"
	"madang/subgraphs/timeline"
)

// The lists of articles.
type (
	TimelineConnection = graph.Connection[Article]
	TimelineEdge       = graph.Edge[Article]
)

// User is only a key here. Its field has a resolver.
type User struct{ ID string }

func (User) IsEntity() {}

// Article is only a key here: read supplies the content.
type Article struct{ ID string }

func (Article) IsEntity() {}

func connect(slice graph.Slice, page timeline.Page) *TimelineConnection {
	return graph.ConnectFilled(slice, page, func(ref *event.ArticleRef) *Article { return &Article{ID: graph.ArticleID(*ref)} })
}
