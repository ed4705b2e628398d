package analysis

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/width"

	"madang/internal/fault"
	"madang/internal/text"
	"madang/subgraphs/search/index"
)

// The limits on a query.
const (
	MaxQueryLength = 200
	MaxQueryWords  = 20
)

// clause is a phrase in quotes, or what stands between spaces. A minus counts only at the start of one, and
// right before a word or a quote, so "e-mail" and "--help" exclude nothing.
var clause = regexp.MustCompile(`(?:(?:^| )(-))?(?:"([^"]*)"|([\pL\pN][^ "]*))|[^ "]+`)

// Parse analyses what was typed. It refuses only a query that is empty or past a limit.
func Parse(typed string) (index.Query, error) {
	typed = strings.ToValidUTF8(strings.ReplaceAll(typed, "\x00", " "), " ")
	if err := text.Verbatim("query", typed, 1, MaxQueryLength); err != nil {
		return index.Query{}, err
	}
	var (
		query         index.Query
		words, length int
	)
	for _, parts := range clause.FindAllStringSubmatch(plainSyntax(typed), -1) {
		units := split(parts[0])
		if len(units) == 0 {
			continue
		}
		typedWords := wordsOf(units)
		words, length = words+len(typedWords), length+len(units)
		switch isExcluded, isQuoted := parts[1] != "", parts[2] != ""; {
		case isExcluded:
			query.Excluded = append(query.Excluded, exactPhrase(units))
		case isQuoted:
			query.Words = append(query.Words, index.Word{Exact: exactPhrase(units)})
		default:
			for _, word := range typedWords {
				query.Words = append(query.Words, index.Word{Exact: exactPhrase(word), Loose: looseForms(word)})
			}
		}
	}
	switch {
	case words > MaxQueryWords:
		return index.Query{}, fault.BeyondLimit(fault.TooMany, "query", MaxQueryWords, "must have at most %d words, but has %d", words)
	case length > MaxQueryLength:
		// One character can fold to several, as ㌖ does to six.
		return index.Query{}, fault.BeyondLimit(fault.TooLong, "query", MaxQueryLength, "must be at most %d characters, but stands for %d", length)
	}
	return query, nil
}

// plainSyntax leaves one kind of space, quote and minus.
func plainSyntax(typed string) string {
	return strings.Map(func(r rune) rune {
		switch narrow := width.LookupRune(r).Folded(); {
		case unicode.IsSpace(r):
			return ' '
		case r == '“' || r == '”': // An iPhone types these for a quote.
			return '"'
		case narrow == '"' || narrow == '-':
			return narrow
		}
		return r
	}, compose(typed))
}

// wordsOf groups the units that touch, so "아이폰15" is one word.
func wordsOf(units []unit) [][]unit {
	var words [][]unit
	start := 0
	for i := 1; i <= len(units); i++ {
		if i == len(units) || !units[i].touches {
			words, start = append(words, units[start:i]), i
		}
	}
	return words
}

func looseForms(word []unit) []index.Phrase {
	return slices.Concat(inflections(word), withoutParticle(word), asInitials(word))
}
