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

// Comment is this subgraph's share of a comment. Each field loads when it is first asked for, for all the
// comments that came with this one.
type Comment struct {
	ID    string
	count func() (int, error)
	liked func() (bool, error)
}

// IsEntity marks the type for gqlgen.
func (Comment) IsEntity() {}

// LikeCount resolves the field.
func (c *Comment) LikeCount() (*int, error) {
	count, err := c.count()
	return &count, err
}

// ViewerHasLiked resolves the field. A placeholder counts no likes, and so has none of the viewer's.
func (c *Comment) ViewerHasLiked() (*bool, error) {
	liked, err := c.liked()
	if !liked || err != nil {
		return &liked, err
	}
	count, err := c.count()
	return new(count > 0), err
}
