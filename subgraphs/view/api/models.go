package api

import "madang/internal/batch"

// Article is this subgraph's share of an article.
type Article struct {
	ID    string
	views batch.Result[int]
}

func (Article) IsEntity()                   {}
func (a *Article) ViewCount() (*int, error) { return a.views.Unpack() }
