// Package stored has the types that the media database keeps as JSON. Their JSON names are a stored format.
package stored

// File describes one of an upload's files.
type File struct {
	// Variant is an upload.Variant.
	Variant string `json:"variant,omitempty"`
	// Type is a media type, such as image/jpeg.
	Type  string `json:"type"`
	Bytes int    `json:"bytes"`
}
