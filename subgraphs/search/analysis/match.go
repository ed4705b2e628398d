package analysis

import (
	"cmp"
	"slices"
	"strings"

	"madang/subgraphs/search/index"
)

// match is a place where a text has one of a query's words.
type match struct {
	span
	// word counts in the query's Words.
	word    int
	isExact bool
}

// findWords gives all matches, in the order of the text.
func findWords(query index.Query, terms []term) []match {
	var matches []match
	for i, word := range query.Words {
		for form, phrase := range append([]index.Phrase{word.Exact}, word.Loose...) {
			for _, at := range find(phrase, terms) {
				matches = append(matches, match{span: at, word: i, isExact: form == 0})
			}
		}
	}
	slices.SortStableFunc(matches, func(a, b match) int { return cmp.Compare(a.start, b.start) })
	return matches
}

func find(phrase index.Phrase, terms []term) []span {
	var found []span
	for i := 0; i+len(phrase) <= len(terms); i++ {
		here := terms[i : i+len(phrase)]
		if slices.EqualFunc(here, phrase, func(t term, text string) bool { return t.text == text }) {
			found = append(found, span{here[0].start, here[len(here)-1].end})
			// Overlapping matches would make a text of one repeated character take quadratic time.
			i += len(phrase) - 1
		}
	}
	return found
}

// bodyTermsFor has those terms of a body that the query could match. Stemming every word would be most of the
// work of a page, and a stem starts with the same letter as its word.
func bodyTermsFor(query index.Query, units []unit) []term {
	var letters []byte
	for _, word := range query.Words {
		for _, phrase := range word.Loose {
			if s, ok := strings.CutPrefix(phrase[0], stemSign); ok {
				letters = append(letters, s[0])
			}
		}
	}
	var candidates []unit
	for _, u := range units {
		if slices.Contains(letters, u.text[0]) {
			candidates = append(candidates, u)
		}
	}
	return append(exactTerms(units), stemTerms(candidates)...)
}
