package sqliteindex

import (
	"strconv"
	"strings"

	"madang/contract/visibility"
	"madang/internal/ids"
	"madang/subgraphs/search/index"
)

// A title's terms have a sign, not a column. To find a word in one column, FTS5 reads its matches in all of them.
const titleSign = ":"

// Posts have a term for their author, the board that their thread was posted to, and a comment's article. FTS5
// skips through a common word's matches to those that have such a term, where SQL would look at each.
func authorTerm(author ids.ID) string  { return "@" + strconv.FormatInt(int64(author), 36) }
func homeTerm(board ids.ID) string     { return "#" + strconv.FormatInt(int64(board), 36) }
func threadTerm(article ids.ID) string { return "&" + strconv.FormatInt(int64(article), 36) }

// unknownHome is the board of a comment that is indexed before its article.
const unknownHome ids.ID = 0

// termsOf is a document's row in texts. A comment that is not Live keeps its thread's term, by which it is found
// when its article is deleted.
func termsOf(document index.Document, home ids.ID) string {
	var text strings.Builder
	if document.State == visibility.Live {
		writeTerms(&text, "", document.Body.Terms)
		writeTerms(&text, titleSign, document.Title.Terms)
		writeTerms(&text, "", []string{authorTerm(document.Author), homeTerm(home)})
	}
	if document.Post.IsComment {
		text.WriteString(threadTerm(document.Post.Shard))
	}
	return text.String()
}

func writeTerms(text *strings.Builder, sign string, terms []string) {
	for _, term := range terms {
		text.WriteString(sign)
		text.WriteString(term)
		text.WriteByte(' ')
	}
}
