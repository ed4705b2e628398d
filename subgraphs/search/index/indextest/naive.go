package indextest

import (
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"

	"github.com/stretchr/testify/require"
	"golang.org/x/text/unicode/norm"

	"madang/subgraphs/search/analysis"
	"madang/subgraphs/search/index"
)

// The naive matcher scans strings, and shares no code with the analyser. It knows only the few pieces that these
// texts are made of, which are few so that they often meet.
var (
	pieces     = []string{"첫", "눈", "눈", "이", "가", "漢", norm.NFD.String("눈"), "ㄴ", "ㅊ", "go", "GÓ", "ｇｏ", "cat", "Cats", "15"}
	naiveFold  = strings.NewReplacer(norm.NFD.String("눈"), "눈", "GÓ", "go", "ｇｏ", "go", "Cats", "cats")
	naiveParts = regexp.MustCompile(`[a-z0-9]+|[첫눈이가漢ㄴㅊ]+`)
	// What is left of a word without its particle.
	naiveParticle = regexp.MustCompile(`^(.*[^이가])이$|^(.*[^첫눈])가$`)
	naiveInitials = strings.NewReplacer("첫", "ㅊ", "눈", "ㄴ", "이", "ㅇ", "가", "ㄱ", "ㄴ", "|", "ㅊ", "|", " ", "", ",", "")
	inflected     = map[string]string{"cat": "cats", "cats": "cat"}
)

func isLatin(b byte) bool { return b < 0x80 }

// randomWord never has two Latin pieces side by side, which would make an unknown word.
func randomWord(dice *rand.Rand) string {
	var word string
	for n := 1 + dice.IntN(3); n > 0; n-- {
		piece := pieces[dice.IntN(len(pieces))]
		if folded := naiveFold.Replace(word); word == "" || !isLatin(folded[len(folded)-1]) || !isLatin(naiveFold.Replace(piece)[0]) {
			word += piece
		}
	}
	return word
}

func randomText(dice *rand.Rand, words int) string {
	text := []string{randomWord(dice)}
	for range dice.IntN(words) {
		text = append(text, []string{" ", ", "}[dice.IntN(2)], randomWord(dice))
	}
	return strings.Join(text, "")
}

// spaced puts one space around each word and each run.
func spaced(text string) string {
	return " " + strings.Join(naiveParts.FindAllString(naiveFold.Replace(text), -1), " ") + " "
}

type naivePost struct{ title, spacedTitle, spacedBody string }

func (p naivePost) hasExactly(phrase string) bool {
	phrase = spaced(phrase)
	if !isLatin(phrase[1]) {
		phrase = phrase[1:]
	}
	if !isLatin(phrase[len(phrase)-2]) {
		phrase = phrase[:len(phrase)-1]
	}
	return strings.Contains(p.spacedTitle, phrase) || strings.Contains(p.spacedBody, phrase)
}

func (p naivePost) has(word string) bool {
	word = naiveFold.Replace(word)
	bare := naiveParticle.FindStringSubmatch(word)
	return p.hasExactly(word) ||
		inflected[word] != "" && p.hasExactly(inflected[word]) ||
		bare != nil && p.hasExactly(bare[1]+bare[2]) ||
		strings.Trim(word, "ㄴㅊ") == "" && strings.Contains(naiveInitials.Replace(naiveFold.Replace(p.title)), word)
}

// randomQuery also gives what it means.
func randomQuery(dice *rand.Rand) (typed string, matches func(naivePost) bool) {
	word, other, phrase := randomWord(dice), randomWord(dice), randomText(dice, 2)
	switch dice.IntN(5) {
	case 0:
		return word + " " + other, func(p naivePost) bool { return p.has(word) && p.has(other) }
	case 1:
		return `"` + phrase + `"`, func(p naivePost) bool { return p.hasExactly(phrase) }
	case 2:
		return word + ` -"` + phrase + `"`, func(p naivePost) bool { return p.has(word) && !p.hasExactly(phrase) }
	case 3:
		return "-" + other + " " + word, func(p naivePost) bool { return p.has(word) && !p.hasExactly(other) }
	}
	return word, func(p naivePost) bool { return p.has(word) }
}

func agreesWithANaiveMatcher(s *Site) {
	const posts, queries = 120, 150
	dice := rand.New(rand.NewPCG(1, 2))
	var (
		documents []index.Document
		naive     []naivePost
		bodies    []string
	)
	for range posts {
		title, body := randomText(dice, 3), randomText(dice, 12)
		documents, bodies = append(documents, s.Article(title, body)), append(bodies, body)
		naive = append(naive, naivePost{title, spaced(title), spaced(body)})
	}
	s.Put(documents...)

	telling := 0
	for n := range queries {
		typed, matches := randomQuery(dice)
		var want []index.Document
		for i, post := range slices.Backward(naive) {
			if matches(post) {
				want = append(want, documents[i])
			}
			if (i+n)%10 == 0 {
				_, shown := analysis.Show(s.Request(typed).Query, post.title, bodies[i])
				require.Equal(s, matches(post), shown, "Show of %q in %q %q", typed, post.title, bodies[i])
			}
		}
		require.Equal(s, Posts(want...), s.Find(typed), "%q by Newest", typed)
		require.ElementsMatch(s, Posts(want...), s.rank(typed), "%q by Relevance", typed)
		if len(want) > 0 && len(want) < posts {
			telling++
		}
	}
	require.Greater(s, telling, queries/2, "most queries should find some posts and miss others")
}
