package present

import (
	"time"

	"madang/contract/event"
	"madang/contract/upload"
	"madang/contract/visibility"
	"madang/graph"
	"madang/internal/batch"
)

// ArticleFields is the fields of an Article that need no further loading.
type ArticleFields struct {
	ID      string
	article *event.Article
}

// Article presents an article.
func Article(a *event.Article) ArticleFields {
	return ArticleFields{ID: graph.ArticleID(a.ArticleRef), article: a}
}

// Title is null for a post without one.
func (f ArticleFields) Title() *string { return graph.Optional(f.article.Title) }

// Excerpt is how the body begins, as plain text.
func (f ArticleFields) Excerpt() string { return f.article.Excerpt }

// Attachments is the images, in the author's order.
func (f ArticleFields) Attachments() []Attachment {
	return batch.Map(f.article.Attachments, func(a event.Attachment) Attachment { return Attachment{URL: a.URL, Alt: a.Alt} })
}

// ThumbnailURL is that of the first upload among the attachments, or else in the body.
func (f ArticleFields) ThumbnailURL() *string {
	for _, attachment := range f.article.Attachments {
		if name := upload.At(attachment.URL); name != "" {
			return new(name.URL(upload.Thumbnail))
		}
	}
	return graph.Optional(f.article.BodyImage.URL(upload.Thumbnail))
}

// Version is what an editor sends back as expectedVersion.
func (f ArticleFields) Version() int { return f.article.Version }

// CreatedAt is when it was posted, here or on the forum that it came from.
func (f ArticleFields) CreatedAt() time.Time { return f.article.ID.TimeOr(f.article.CreatedAt) }

// AuthorName is null unless it was imported with no account behind it.
func (f ArticleFields) AuthorName() *string { return graph.Optional(f.article.AuthorName) }

// EditedAt is null until the first edit.
func (f ArticleFields) EditedAt() *time.Time { return f.article.EditedAt }

// State says whether it is live, or why not.
func (f ArticleFields) State() visibility.State { return f.article.State() }

// Locked means that only staff may comment.
func (f ArticleFields) Locked() bool { return f.article.Locked }

// Attachment is an image of an article, as the API shows it.
type Attachment struct {
	URL string
	Alt *string
}

// ThumbnailURL is null for an image on another site.
func (a Attachment) ThumbnailURL() *string {
	return graph.Optional(upload.At(a.URL).URL(upload.Thumbnail))
}

// Width is null for an image on another site.
func (a Attachment) Width() *int {
	width, _ := upload.At(a.URL).Size()
	return graph.Optional(width)
}

// Height is null for an image on another site.
func (a Attachment) Height() *int {
	_, height := upload.At(a.URL).Size()
	return graph.Optional(height)
}
