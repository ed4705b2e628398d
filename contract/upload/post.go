package upload

import (
	"slices"
	"strings"

	"madang/internal/ids"
	"madang/internal/text/markdown"
)

// Excerpt is how a post's body begins. It has an upload's description, and never its address.
func Excerpt(body string) string { return ImagesOf(0, body).Excerpt(body) }

// Text is all the words that a post's body shows, with uploads as in Excerpt.
func Text(body string) string { return ImagesOf(0, body).Text(body) }

// InBody lists the uploads that a post's body shows as images, in order and each once.
func InBody(author ids.ID, body string) []Name { return InPost(author, body, nil) }

// InPost is InBody for a post that also has attachments. Those come first.
func InPost(author ids.ID, body string, attachmentURLs []string) []Name {
	var names []Name
	for _, address := range slices.Concat(attachmentURLs, ImagesOf(author, body).In(body)) {
		if name := At(address); name.ShowsFor(author) && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

// ImagesOf allows a body its author's uploads. It gives the zero value for a body that names none, whose
// HTML is then cached once whoever wrote it.
func ImagesOf(author ids.ID, body string) markdown.LocalImages {
	if !strings.Contains(body, Prefix) {
		return markdown.LocalImages{}
	}
	return markdown.LocalImages{Key: author.String(), Size: func(address string) (width, height int) {
		if name := At(address); name.ShowsFor(author) {
			return name.Size()
		}
		return 0, 0
	}}
}
