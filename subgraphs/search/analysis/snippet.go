package analysis

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/rivo/uniseg"
)

// MaxSnippetLength is in code points, and includes the ellipses.
const MaxSnippetLength = 300

const (
	ellipsis = "…"
	room     = MaxSnippetLength - 2
	// lead is how many characters come before the match. It is short, as a phone shows only the first lines.
	lead = 40
	// slack is how many bytes a snippet gives up to start or end at a space.
	slack = 30
)

// snippet shows the text around its best match, or else its start.
func snippet(text string, matches []match) string {
	if utf8.RuneCountInString(text) <= MaxSnippetLength {
		return mark(text, span{0, len(text)}, matches)
	}
	best := bestMatch(text, matches)
	start := startNear(text, back(text, best.start, lead), best.start)
	end := endNear(text, start, best.end)
	shown := mark(text, span{start, end}, matches)
	if start > 0 {
		shown = ellipsis + shown
	}
	if end < len(text) {
		shown += ellipsis
	}
	return shown
}

// bestMatch is the first match that is followed, within a snippet, by the most of the query's words. An exact
// form counts for more.
func bestMatch(text string, matches []match) span {
	// positions counts characters, where a span counts bytes.
	positions := make([]int, len(matches))
	from, position := 0, 0
	for i, m := range matches {
		position += utf8.RuneCountInString(text[from:m.start])
		from, positions[i] = m.start, position
	}
	var (
		best            span
		bestScore, next int
		inView          tally
	)
	for i, m := range matches {
		for ; next < len(matches) && positions[next] < positions[i]+room-2*lead; next++ {
			inView.add(matches[next], 1)
		}
		if score := inView.score(); score > bestScore {
			best, bestScore = m.span, score
		}
		inView.add(m, -1)
	}
	return best
}

// tally counts the matches of each word.
type tally []struct{ all, exact int }

func (t *tally) add(m match, n int) {
	if missing := m.word + 1 - len(*t); missing > 0 {
		*t = slices.Concat(*t, make(tally, missing))
	}
	(*t)[m.word].all += n
	if m.isExact {
		(*t)[m.word].exact += n
	}
}

func (t *tally) score() (score int) {
	for _, word := range *t {
		score += 2*min(word.all, 1) + min(word.exact, 1)
	}
	return score
}

func back(text string, from, characters int) int {
	for ; characters > 0 && from > 0; characters-- {
		_, size := utf8.DecodeLastRuneInString(text[:from])
		from -= size
	}
	return from
}

// startNear moves start on to where a word begins, or else a character as a reader sees it. It stays before limit.
func startNear(text string, start, limit int) int {
	if start == 0 {
		return 0
	}
	if space := strings.IndexByte(text[start:min(start+slack, limit)], ' '); space >= 0 {
		return start + space + 1
	}
	rest, _, _, _ := uniseg.FirstGraphemeClusterInString(text[start:limit], -1)
	return start + len(rest)
}

// endNear is where the room is used up, less a broken word after least, or a broken character.
func endNear(text string, start, least int) int {
	end, length := start, 0
	for state := -1; end < len(text); {
		var character string
		character, _, _, state = uniseg.FirstGraphemeClusterInString(text[end:], state)
		if length += utf8.RuneCountInString(character); length > room {
			if space := strings.LastIndexByte(text[:end+1], ' '); space >= max(start+1, least, end-slack) {
				return space
			}
			break
		}
		end += len(character)
	}
	return end
}
