package analysis

import (
	"slices"

	"madang/subgraphs/search/index"
)

// initialTerms has the initial consonants of each stretch of Korean syllables, across spaces: first each pair
// of neighbours, then each by itself. The latter also keep a phrase from running on into the next stretch.
func initialTerms(units []unit) []term {
	var terms, stretch []term
	endStretch := func() {
		terms = append(terms, initialPairs(stretch)...)
		for _, t := range stretch {
			terms = append(terms, term{t.span, initialSign + t.text})
		}
		stretch = stretch[:0]
	}
	for _, u := range units {
		if r := firstRune(u.text); isSyllable(r) {
			stretch = append(stretch, term{u.span, string(initialOf(r))})
		} else {
			endStretch()
		}
	}
	endStretch()
	return terms
}

func initialPairs(initials []term) []term {
	var pairs []term
	for i := 1; i < len(initials); i++ {
		a, b := initials[i-1], initials[i]
		pairs = append(pairs, term{span{a.start, b.end}, initialSign + a.text + b.text})
	}
	return pairs
}

// asInitials finds the syllables that start with the word's letters, if those are all initial consonants.
func asInitials(word []unit) []index.Phrase {
	initials := make([]term, len(word))
	for i, u := range word {
		if !slices.Contains(initialConsonants, firstRune(u.text)) {
			return nil
		}
		initials[i].text = u.text
	}
	if len(word) == 1 {
		return []index.Phrase{{initialSign + word[0].text}}
	}
	return []index.Phrase{texts(initialPairs(initials))}
}
