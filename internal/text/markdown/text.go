package markdown

// Text gives all the words that body shows, on one line. It is not escaped for HTML.
func Text(body string) string { return LocalImages{}.Text(body) }

// Text is the function Text for a body that may show these images.
func (l LocalImages) Text(body string) string {
	body = normalize(body)
	source := []byte(body)
	if document, ok := l.parse(source); ok {
		return plainText(document, source)
	}
	return collapseSpace(body)
}
