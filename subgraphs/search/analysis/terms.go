package analysis

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"

	"madang/subgraphs/search/index"
)

// Terms that are not the text itself start with a sign that no word has.
const (
	stemSign    = "~"
	initialSign = "^"
)

// maxWordBytes keeps a term within what index.Field allows.
const maxWordBytes = 64

// term is what an engine stores at one position, with the text that it stands for.
type term struct {
	span
	text string
}

// exactTerms has a term for each unit, and between two CJK characters that touch, one for the pair: "첫눈 2" gives
// 첫, 첫눈, 눈, 2. So any part of a run is a phrase of terms, which "첫 눈" does not have, and all but the shortest
// have a pair in them, which is far rarer than a character.
func exactTerms(units []unit) []term {
	terms := make([]term, 0, 2*len(units))
	for i, u := range units {
		if continuesRun(units, i) {
			terms = append(terms, term{span{units[i-1].start, u.end}, units[i-1].text + u.text})
		}
		terms = append(terms, term{u.span, u.text})
	}
	return terms
}

// exactPhrase finds the units next to each other. It leaves out a character at either end that a pair implies.
func exactPhrase(units []unit) index.Phrase {
	phrase := texts(exactTerms(units))
	if continuesRun(units, 1) {
		phrase = phrase[1:]
	}
	if continuesRun(units, len(units)-1) {
		phrase = phrase[:len(phrase)-1]
	}
	return phrase
}

func continuesRun(units []unit, i int) bool {
	return i > 0 && i < len(units) && units[i].touches && units[i].isCJK && units[i-1].isCJK
}

func titleTerms(units []unit) []term {
	return slices.Concat(exactTerms(units), stemTerms(units), initialTerms(units))
}

func texts(terms []term) []string {
	out := make([]string, len(terms))
	for i, t := range terms {
		out[i] = t.text
	}
	return out
}

// shorten ends a very long word in a hash, so that it still matches only itself. The digit keeps it from being
// taken for English.
func shorten(word []byte) string {
	if len(word) <= maxWordBytes {
		return string(word)
	}
	sum := sha256.Sum256(word)
	return strings.ToValidUTF8(string(word[:maxWordBytes/2]), "") + "0" + hex.EncodeToString(sum[:8])
}
