// Package stored holds the values that the article database keeps as JSON. Rows are never rewritten by
// an upgrade, so add optional fields, but never rename one or change its meaning.
package stored

import "madang/internal/ids"

// Attachment is a linked image, as an item of the column articles.attachments.
type Attachment struct {
	URL string  `json:"url"`
	Alt *string `json:"alt,omitempty"`
}

// Pin names a pinned article.
type Pin struct {
	ID    ids.ID `json:"id"`
	Board ids.ID `json:"board"`
}
