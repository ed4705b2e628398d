package api

// Article is this subgraph's share of an article.
type Article struct {
	ID string
	// LikeCount is set only in a payload. Elsewhere read answers for it.
	LikeCount *int
	liked     func() (bool, error)
}

// IsEntity marks the type for gqlgen.
func (Article) IsEntity() {}

// ViewerHasLiked resolves the field.
func (a *Article) ViewerHasLiked() (*bool, error) {
	liked, err := a.liked()
	return &liked, err
}
