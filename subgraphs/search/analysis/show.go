package analysis

import (
	"html"
	"slices"
	"strings"

	"madang/contract/upload"
	"madang/subgraphs/search/index"
)

// Shown is a hit as a reader sees it: HTML in NFC, whose only element is mark.
type Shown struct {
	TitleHTML   string
	SnippetHTML string
}

// Show marks the query's words in a post. It also reports whether the post matches the query, which a hit may
// no longer do if the post was edited a moment ago.
func Show(query index.Query, title, body string) (shown Shown, matches bool) {
	title, body = compose(title), compose(upload.Text(body))
	ofTitle, ofBody := titleTerms(split(title)), bodyTermsFor(query, split(body))
	inTitle, inBody := findWords(query, ofTitle), findWords(query, ofBody)

	found := make([]bool, len(query.Words))
	for _, m := range slices.Concat(inTitle, inBody) {
		found[m.word] = true
	}
	isExcluded := slices.ContainsFunc(query.Excluded, func(phrase index.Phrase) bool {
		return len(find(phrase, ofTitle)) > 0 || len(find(phrase, ofBody)) > 0
	})
	shown = Shown{TitleHTML: mark(title, span{0, len(title)}, inTitle), SnippetHTML: snippet(body, inBody)}
	return shown, len(found) > 0 && !slices.Contains(found, false) && !isExcluded
}

// mark escapes a part of text, and puts one mark around matches that overlap or touch.
func mark(text string, part span, matches []match) string {
	var out strings.Builder
	done := part.start
	for i := 0; i < len(matches) && matches[i].start < part.end; {
		marked := matches[i].span
		for i++; i < len(matches) && matches[i].start <= marked.end; i++ {
			marked.end = max(marked.end, matches[i].end)
		}
		if start, end := max(marked.start, done), min(marked.end, part.end); start < end {
			out.WriteString(html.EscapeString(text[done:start]) + "<mark>" + html.EscapeString(text[start:end]) + "</mark>")
			done = end
		}
	}
	return out.String() + html.EscapeString(text[done:part.end])
}
