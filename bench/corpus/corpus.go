// Package corpus recombines real posts into any number of new ones, which have the same words and lengths.
package corpus

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"strings"

	"madang/internal/text/markdown"
)

// longestRun is how many words in a row are taken from one place.
const longestRun = 8

// Language is the posts of one file.
type Language struct {
	// Words is all their visible text, split at spaces.
	Words []string
	// These have the number of words of each title, article and comment.
	titles, articles, comments []int
}

// post is a line of a file, or a comment in one.
type post struct {
	Title     string   `json:"title"`
	Revisions []string `json:"revisions"`
	Comments  []post   `json:"comments"`

	Body    string `json:"body"`
	Replies []post `json:"replies"`
}

// Read takes a thread from each line of a JSON Lines file. docs/performance.md has the format.
func Read(path string) (*Language, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	l := &Language{}
	for lines := json.NewDecoder(file); lines.More(); {
		var thread post
		if err := lines.Decode(&thread); err != nil {
			return nil, fmt.Errorf("read %s: %w", path, err)
		}
		l.add(&l.titles, thread.Title)
		if n := len(thread.Revisions); n > 0 {
			l.add(&l.articles, markdown.Text(thread.Revisions[n-1]))
		}
		l.addComments(thread.Comments)
	}
	if len(l.titles) == 0 || len(l.articles) == 0 || len(l.comments) == 0 {
		return nil, fmt.Errorf("%s needs a title, an article's text and a comment", path)
	}
	return l, nil
}

func (l *Language) addComments(comments []post) {
	for _, comment := range comments {
		l.add(&l.comments, markdown.Text(comment.Body))
		l.addComments(comment.Replies)
	}
}

func (l *Language) add(lengths *[]int, text string) {
	if words := strings.Fields(text); len(words) > 0 {
		l.Words, *lengths = append(l.Words, words...), append(*lengths, len(words))
	}
}

// Title is as long as one of the real ones, and so are Article and Comment.
func (l *Language) Title(random *rand.Rand) string { return l.text(random, l.titles) }

// Article is an article's text.
func (l *Language) Article(random *rand.Rand) string { return l.text(random, l.articles) }

// Comment is a comment's text.
func (l *Language) Comment(random *rand.Rand) string { return l.text(random, l.comments) }

func (l *Language) text(random *rand.Rand, lengths []int) string {
	length := lengths[random.IntN(len(lengths))]
	words := make([]string, 0, length)
	for len(words) < length {
		start := random.IntN(len(l.Words))
		run := min(1+random.IntN(longestRun), length-len(words), len(l.Words)-start)
		words = append(words, l.Words[start:start+run]...)
	}
	return strings.Join(words, " ")
}

// MadeUp has Korean syllables in random order, of which a few are common and most are rare.
func MadeUp(random *rand.Rand) *Language {
	const words, syllables, stride = 20_000, 1500, 7
	l := &Language{titles: []int{3, 5, 8}, articles: []int{20, 60, 200}, comments: []int{3, 10, 30}}
	ranks := rand.NewZipf(random, 1.1, 5, syllables)
	for range words {
		word := make([]rune, 1+random.IntN(5))
		for i := range word {
			word[i] = '가' + stride*rune(ranks.Uint64())
		}
		l.Words = append(l.Words, string(word))
	}
	return l
}
