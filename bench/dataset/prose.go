package dataset

import (
	"math"
	"math/rand/v2"
	"strings"
)

// Lengths are in characters.
const (
	medianBody    = 300
	medianComment = 80
	maxExcerpt    = 200
	maxText       = 20_000
	corpusLength  = 1 << 20
)

// prose cuts texts out of one long run of made-up words, which costs no allocation. The words
// alternate consonants and vowels, so none is "null" or "errors", which responses are searched for.
type prose struct {
	corpus string
	random *rand.Rand
}

func newProse(random *rand.Rand) prose {
	const consonants, vowels = "bcdghjklmnprstw", "aeiou"
	var corpus strings.Builder
	for corpus.Len() < corpusLength+maxText {
		for range 1 + random.IntN(4) {
			corpus.WriteByte(consonants[random.IntN(len(consonants))])
			corpus.WriteByte(vowels[random.IntN(len(vowels))])
		}
		if random.IntN(12) == 0 {
			corpus.WriteByte('.')
		}
		corpus.WriteByte(' ')
	}
	return prose{corpus: corpus.String(), random: random}
}

func (p prose) text(length int) string {
	start := p.random.IntN(corpusLength)
	return strings.Trim(p.corpus[start:start+length], " .")
}

// around gives a text of log-normal length: most are short, and a few very long.
func (p prose) around(median int) string {
	const spread, shortest = 0.9, 10
	return p.text(min(maxText, max(shortest, int(float64(median)*math.Exp(spread*p.random.NormFloat64())))))
}

// Body is a text of the median length, for a post that is made during a run.
func Body() string { return newProse(newRandom()).text(medianBody) }
