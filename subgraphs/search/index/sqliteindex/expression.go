package sqliteindex

import (
	"strings"

	"madang/subgraphs/search/index"
)

// form is one way in which a post can have a word. It is one phrase of an FTS5 query.
type form struct {
	phrase           index.Phrase
	inTitle, isExact bool
}

func formsOf(word index.Word) []form {
	var forms []form
	for i, phrase := range append([]index.Phrase{word.Exact}, word.Loose...) {
		forms = append(forms, form{phrase, false, i == 0}, form{phrase, true, i == 0})
	}
	return forms
}

func (f form) String() string {
	if f.inTitle {
		return quote(titleSign + strings.Join(f.phrase, " "+titleSign))
	}
	return quote(strings.Join(f.phrase, " "))
}

// tier is a demand on the forms in which a post has every word.
type tier struct{ inTitle, isExact bool }

// tiers is in the order of index.Relevance.
var tiers = [...]tier{{inTitle: true, isExact: true}, {inTitle: true}, {isExact: true}, anyForm}

var anyForm = tier{}

func (t tier) takes(f form) bool { return (f.inTitle || !t.inTitle) && (f.isExact || !t.isExact) }

// expression is the FTS5 query for the posts that meet the demand.
func (t tier) expression(words ...index.Word) string {
	each := make([]string, len(words))
	for i, word := range words {
		var forms []string
		for _, f := range formsOf(word) {
			if t.takes(f) {
				forms = append(forms, f.String())
			}
		}
		each[i] = anyOf(forms)
	}
	return strings.Join(each, " AND ")
}

func anyOf(phrases []string) string { return "(" + strings.Join(phrases, " OR ") + ")" }

// quote makes a phrase, in which no character is syntax.
func quote(terms string) string { return `"` + strings.ReplaceAll(terms, `"`, `""`) + `"` }
