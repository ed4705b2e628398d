package forum

import (
	"fmt"
	"time"

	"madang/contract/viewer"
	"madang/contract/visibility"
)

// What a Reader hands over. IDs are the old forum's own, and may be any text. Only a row's own ID and a post's
// CreatedAt are required: the loader makes the best of everything else, and reports what it changes.

// Row is a User, a Board, an Article, a Comment, a Like or a Follow.
type Row interface {
	// stage cleans the row, and says how to store it. It may run beside others.
	stage(*Forum) []insert
}

// Origin is where a row was read.
type Origin struct {
	File string
	Line int
}

func (o Origin) String() string { return fmt.Sprintf("%s, line %d", o.File, o.Line) }

// Refuse makes the error that ends an import.
func (o Origin) Refuse(format string, args ...any) error {
	return fmt.Errorf("%s: %s", o, fmt.Sprintf(format, args...))
}

// User is an account.
type User struct {
	Origin
	ID, Handle, DisplayName, Email, PasswordHash, Bio string
	Role                                              viewer.Role
	Banned                                            bool
	CreatedAt                                         time.Time
}

// Board is a place to post in.
type Board struct {
	Origin
	ID, Name, Slug, Description string
	Readers                     visibility.Audience
}

// Format is how a body is written.
type Format int

// The formats.
const (
	Markdown Format = iota
	HTML
	Text
)

// Post is what articles and comments have in common.
type Post struct {
	Origin
	// AuthorName is shown if Author names no user.
	ID, Author, AuthorName, Body string
	Format                       Format
	CreatedAt, EditedAt          time.Time
	// Likes counts those whose givers are unknown.
	Likes int
	// Hidden is for its author and staff alone.
	Hidden bool
}

// Article starts a thread.
type Article struct {
	Post
	Board, Title   string
	Views          int
	Pinned, Locked bool
	OldURLs        []string
}

// Comment is top-level unless it has a Parent.
type Comment struct {
	Post
	Article, Parent string
}

// Like is of the Comment, or without one of the Article.
type Like struct {
	Origin
	User, Article, Comment string
}

// Follow is one user's of another.
type Follow struct {
	Origin
	Follower, Followed string
}
