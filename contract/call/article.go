package call

import (
	"madang/contract/event"
	"madang/contract/visibility"
	"madang/internal/ids"
	"madang/internal/rpc"
)

// Body is an article's Markdown at one version.
type Body struct {
	Version  int    `json:"version"`
	Markdown string `json:"markdown"`
}

// ArticleRange selects the articles that are listed on a board, newest first.
type ArticleRange struct {
	Board ids.ID `json:"board"`
	// Before, unless zero, selects only older articles.
	Before ids.ID `json:"before,omitempty"`
	Offset int    `json:"offset,omitempty"`
	Limit  int    `json:"limit"`
}

// NewerRange selects the articles that are listed on a board above one, oldest first.
type NewerRange struct {
	Board ids.ID `json:"board"`
	Than  ids.ID `json:"than"`
	Limit int    `json:"limit"`
}

// RecentRange selects from the site's list in either order, or from a board's by activity.
type RecentRange struct {
	// Board is zero for the whole site, of which Audience then picks a part.
	Board      ids.ID              `json:"board,omitempty"`
	Audience   visibility.Audience `json:"audience,omitempty"`
	ByActivity bool                `json:"byActivity,omitempty"`
	// After is a position, or empty at the start.
	After string `json:"after,omitempty"`
	Limit int    `json:"limit"`
}

// Recent answers a RecentRange. It follows changes a moment later, so the caller must still apply the rule.
type Recent struct {
	Articles []event.ArticleRef `json:"articles"`
	// Positions has two IDs for each article: the one that it is ordered by, and its own.
	Positions []string `json:"positions"`
	// Next is the After of the next range, or empty at the end. Articles may be short before that.
	Next string `json:"next,omitempty"`
}

// Batched calls answer with one slot for each key, nil where the key names nothing.
var (
	LoadArticles = rpc.NewCall[[]event.ArticleRef, []*event.Article]("load_articles", "article")
	LoadBodies   = rpc.NewCall[[]event.ArticleRef, []*Body]("load_bodies", "article")
	ListArticles = rpc.NewCall[ArticleRange, []event.ArticleRef]("list_articles", "article")
	ListNewer    = rpc.NewCall[NewerRange, []event.ArticleRef]("list_newer", "article")
	ListRecent   = rpc.NewCall[RecentRange, Recent]("list_recent", "article")
)
