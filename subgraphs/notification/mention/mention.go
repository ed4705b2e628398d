// Package mention works out whom a post names. The Markdown parser finds the word after each @, and this package
// finds the handle in that word.
package mention

import (
	"cmp"
	"context"
	"slices"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"madang/internal/batch"
	"madang/internal/ids"
	"madang/internal/text/markdown"
)

const (
	// maxNamed is how many users of one post count.
	maxNamed = 10
	// maxWords bounds the search for them, in a post that is full of words which name nobody.
	maxWords = 50
	// These are in characters.
	shortestHandle, longestHandle = 2, 30
	// maxWordBytes holds the longest handle in any normal form, and what follows it.
	maxWordBytes = 512
)

// Finder answers with the user who has each handle, or zero.
type Finder func(ctx context.Context, handles []string) ([]ids.ID, error)

// Named is the first users whom a Markdown body mentions, each once.
func Named(ctx context.Context, find Finder, body string) ([]ids.ID, error) {
	words := batch.Distinct(markdown.Mentions(body))
	users, err := Resolve(ctx, find, words[:min(len(words), maxWords)]...)
	return users[:min(len(users), maxNamed)], err
}

// Resolve is the users whom the words name, each once and in order. It asks once, or not at all.
func Resolve(ctx context.Context, find Finder, words ...string) (users []ids.ID, err error) {
	each := batch.Map(words, candidates)
	all := slices.Concat(each...)
	if len(all) == 0 {
		return nil, nil
	}
	found, err := find(ctx, all)
	if err != nil {
		return nil, err
	}
	for _, handles := range each {
		if longest := cmp.Or(found[:len(handles)]...); longest != 0 {
			users = append(users, longest)
		}
		found = found[len(handles):]
	}
	return batch.Distinct(users), nil
}

// candidates is each start of a word that could be the handle meant, the longest first.
func candidates(word string) (handles []string) {
	characters := []rune(norm.NFC.String(word[:min(len(word), maxWordBytes)]))
	for end := min(len(characters), longestHandle); end >= shortestHandle; end-- {
		if end == len(characters) || !markdown.JoinsMention(characters[end]) && !unicode.IsMark(characters[end]) {
			handles = append(handles, string(characters[:end]))
		}
	}
	return handles
}
