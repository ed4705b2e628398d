// Package analysis turns posts and queries into terms, and shows where a query matches a post. It is the only
// part of search that knows any language, and it stands in front of every engine.
package analysis

import (
	"madang/contract/upload"
	"madang/contract/visibility"
	"madang/internal/text/markdown"
	"madang/subgraphs/search/index"
)

// Version rises whenever the same post would give other terms. An index of another version is built again.
// Raise the first number with any change to this package that has that effect.
const Version = 1*1000 + markdown.Rules

// Analyse makes the document of a post. The body is Markdown, and a comment's title is empty.
func Analyse(entry index.Entry, title, body string) index.Document {
	if entry.State != visibility.Live {
		return index.Removal(entry.Post, entry.Revision, entry.State)
	}
	inTitle, inBody := split(compose(title)), split(compose(upload.Text(body)))
	return index.Document{
		Entry: entry,
		Title: index.Field{Terms: texts(titleTerms(inTitle)), Length: len(inTitle)},
		Body:  index.Field{Terms: texts(append(exactTerms(inBody), stemTerms(inBody)...)), Length: len(inBody)},
	}
}
