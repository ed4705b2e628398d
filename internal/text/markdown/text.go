package markdown

// Text gives all the words that body shows, on one line. It is not escaped for HTML.
func Text(body string) string {
	body = normalize(body)
	source := []byte(body)
	if document, ok := parse(source); ok {
		return plainText(document, source)
	}
	return collapseSpace(body)
}
