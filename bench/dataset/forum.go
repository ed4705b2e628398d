package dataset

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"

	"madang/bench/corpus"
	"madang/contract/event"
	"madang/internal/ids"
	"madang/internal/text/markdown"
	"madang/subgraphs/article"
	"madang/subgraphs/comment"
	"madang/subgraphs/comment/path"
	"madang/subgraphs/search/analysis"
)

const (
	// ForumTopics is how many boards a Forum has.
	ForumTopics = 10

	rareWords = 10
	// postsPerThread is an article and its comments.
	postsPerThread = 10
)

// Forum is a site of old threads to search. Each is in one of its languages. It has the users of a History.
type Forum struct {
	Epoch
	Posts int
	// Common is the most frequent Korean syllable. Each of Rare is in PageSize posts, evenly spread over the years.
	Common string
	Rare   []string

	languages []*corpus.Language
}

var (
	syllable       = regexp.MustCompile(`[가-힣]`)
	threeSyllables = regexp.MustCompile(`^[가-힣]{3}$`)
)

// NewForum takes a language from each file, or makes one up if there is none.
func NewForum(posts int, files []string) (*Forum, error) {
	f := &Forum{Posts: posts}
	for _, file := range files {
		language, err := corpus.Read(file)
		if err != nil {
			return nil, err
		}
		f.languages = append(f.languages, language)
	}
	if len(files) == 0 {
		f.languages = append(f.languages, corpus.MadeUp(newRandom()))
	}
	var words []string
	for _, language := range f.languages {
		words = append(words, language.Words...)
	}
	text := strings.Join(words, " ")
	if f.Rare = findRare(words, text); len(f.Rare) < rareWords {
		return nil, errors.New("the texts have too little Korean")
	}
	f.Common = mostFrequent(syllable.FindAllString(text, -1))
	for _, language := range f.languages {
		language.Words = slices.DeleteFunc(language.Words, func(word string) bool { return slices.Contains(f.Rare, word) })
	}
	return f, nil
}

// findRare takes the first Korean words of three syllables that the text has once, and that end in no particle.
func findRare(words []string, text string) (rare []string) {
	for _, word := range words {
		if len(rare) < rareWords && threeSyllables.MatchString(word) && strings.Count(text, word) == 1 {
			if query, err := analysis.Parse(word); err == nil && len(query.Words[0].Loose) == 0 {
				rare = append(rare, word)
			}
		}
	}
	return rare
}

func mostFrequent(all []string) string {
	counts := map[string]int{}
	for _, s := range all {
		counts[s]++
	}
	return slices.MaxFunc(slices.Sorted(maps.Keys(counts)), func(a, b string) int { return cmp.Compare(counts[a], counts[b]) })
}

func (f *Forum) post(number int) ids.ID {
	return f.id(historyAge, historySpan/time.Duration(f.Posts), number)
}

// withRare starts a post with the rare word whose turn it is, if any.
func (f *Forum) withRare(number int, body string) string {
	period := f.Posts / PageSize
	if turn := number % period; turn < len(f.Rare) && number/period < PageSize {
		return f.Rare[turn] + " " + body
	}
	return body
}

// Export writes the site's archive.
func (f *Forum) Export(to io.Writer) error {
	w := newWriter(to, f.Epoch)
	for user := range HistoryUsers {
		w.user(user)
		w.session(user)
	}
	for topic := range ForumTopics {
		w.board(topic, Topic(topic))
	}
	for thread := 0; thread < f.Posts/postsPerThread && w.err == nil; thread++ {
		if err := f.writeThread(w, thread); err != nil {
			return err
		}
	}
	return w.finish()
}

func (f *Forum) writeThread(w *writer, thread int) error {
	language, first := f.languages[w.random.IntN(len(f.languages))], thread*postsPerThread
	ref := event.ArticleRef{ID: f.post(first), Board: f.Board(thread % ForumTopics)}
	body := f.withRare(first, language.Article(w.random))
	w.write(&article.Record{
		ID: ref.ID, Board: ref.Board, Author: f.User(w.random.IntN(HistoryUsers)), Version: 1,
		Title: fmt.Sprintf("%.100s", language.Title(w.random)), Excerpt: markdown.Excerpt(body), ExcerptRules: markdown.Rules, Body: body,
	})
	w.write(&comment.ThreadRecord{Article: ref.ID, Board: ref.Board, RepliesIssued: postsPerThread - 1})
	for i := range postsPerThread - 1 {
		place, err := path.Path("").Child(int64(i))
		if err != nil {
			return err
		}
		number := first + 1 + i
		w.write(&comment.Record{
			ID: f.post(number), Article: ref.ID, Author: f.User(w.random.IntN(HistoryUsers)), Path: place, Version: 1,
			Body: f.withRare(number, language.Comment(w.random)),
		})
	}
	return w.err
}
