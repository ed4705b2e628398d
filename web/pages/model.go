package pages

import (
	"cmp"
	"html/template"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/rivo/uniseg"
)

// The API's answers. A field of type template.HTML is one that the API promises to be safe.

const (
	siteFields   = ` site { name description language timeZone logoUrl } `
	frameFields  = siteFields + ` boards(first: 100) { nodes { slug name } } `
	personFields = ` { handle displayName role avatarUrl } `
	rowFields    = ` id title excerpt thumbnailUrl createdAt locked likeCount commentCount viewCount board { slug name archived } authorName author ` + personFields
	wholeFields  = rowFields + ` bodyHtml editedAt pinned attachments { url alt width height } `
	linksFields  = ` links { pages hasNextBlock } `
)

type site struct{ Name, Description, Language, TimeZone, LogoURL string }

// frame is what every page has around it.
type frame struct {
	Site   site
	Boards list[board]
}

type list[T any] struct {
	Nodes    []*T
	Links    links
	PageInfo struct {
		HasNextPage bool
		EndCursor   string
	}
}

// Present leaves out what was deleted while the list was being read.
func (l list[T]) Present() []*T {
	return slices.DeleteFunc(slices.Clone(l.Nodes), func(node *T) bool { return node == nil })
}

type links struct {
	Pages        []int
	HasNextBlock bool
}

type board struct {
	Slug, Name, Description, Writers string
	Archived                         bool
	ArticleCount                     int
	PinnedArticles                   []*article
	Articles, ArticlePage            list[article]
}

// Path is its address on the site.
func (b board) Path() string { return "/b/" + url.PathEscape(b.Slug) }

type user struct {
	Handle, DisplayName, Role, AvatarURL, Bio string
	Banned                                    bool
	CreatedAt                                 time.Time
	FollowerCount, FollowingCount             int
	Articles                                  list[article]
	Comments                                  list[comment]
	People                                    list[user]
}

// Path is its address on the site.
func (u user) Path() string { return "/u/" + url.PathEscape(u.Handle) }

// Initial stands in for an avatar.
func (u user) Initial() string {
	first, _, _, _ := uniseg.FirstGraphemeClusterInString(u.DisplayName, -1)
	return strings.ToUpper(first)
}

type article struct {
	ID, Title, Excerpt, ThumbnailURL   string
	AuthorName                         string
	BodyHTML                           template.HTML
	CreatedAt                          time.Time
	EditedAt                           *time.Time
	Locked, Pinned                     bool
	LikeCount, CommentCount, ViewCount int
	Author                             *user
	Board                              *board
	Attachments                        []attachment
	CommentPage                        list[comment]
}

// Path is its address on the site.
func (a article) Path() string { return "/a/" + a.ID }

// ChangedAt is when its text last changed.
func (a article) ChangedAt() time.Time { return *cmp.Or(a.EditedAt, &a.CreatedAt) }

// Name is its title, or else its first words.
func (a article) Name() string {
	const length = 60
	letters := uniseg.NewGraphemes(a.Excerpt)
	for i := 0; a.Title == "" && letters.Next(); i++ {
		if from, _ := letters.Positions(); i == length {
			return strings.TrimSpace(a.Excerpt[:from]) + "…"
		}
	}
	return cmp.Or(a.Title, a.Excerpt)
}

type attachment struct {
	URL, Alt      string
	Width, Height int
}

// IsShown is false for a link of the first release that is not HTTPS, which the policy would block.
func (a attachment) IsShown() bool {
	return strings.HasPrefix(a.URL, "https://") || strings.HasPrefix(a.URL, "/media/")
}

type comment struct {
	ID, ParentID, AuthorName     string
	Depth, LikeCount, PageNumber int
	Deleted                      bool
	BodyHTML                     template.HTML
	CreatedAt                    time.Time
	EditedAt                     *time.Time
	Author                       *user
	Article                      *article
}

const maxIndent = 4

// Indent stops growing where a phone would have no room left.
func (c comment) Indent() int { return min(c.Depth-1, maxIndent) }
