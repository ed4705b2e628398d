package analysis

import (
	"strings"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/english"

	"madang/subgraphs/search/index"
)

// stem gives what a word's inflections have in common, by Snowball's English rules. It gives "" for a word
// that cannot be English.
func stem(word string) string {
	if strings.ContainsFunc(word, func(r rune) bool { return r < 'a' || r > 'z' }) {
		return ""
	}
	env := snowballstem.NewEnv(word)
	english.Stem(env)
	return env.Current()
}

// stemTerms has the stems of the inflected words. A word that is its own stem needs no second term.
func stemTerms(units []unit) []term {
	var terms []term
	for _, u := range units {
		if s := stem(u.text); s != "" && s != u.text {
			terms = append(terms, term{u.span, stemSign + s})
		}
	}
	return terms
}

// inflections finds the words that have the same stem as a word of one unit.
func inflections(word []unit) []index.Phrase {
	s := stem(word[0].text)
	switch {
	case len(word) > 1 || s == "":
		return nil
	case s != word[0].text && stem(s) == s:
		return []index.Phrase{{stemSign + s}, {s}}
	}
	return []index.Phrase{{stemSign + s}}
}
