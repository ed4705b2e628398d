package search

import (
	"madang/contract/call"
	"madang/contract/event"
	"madang/contract/visibility"
	"madang/subgraphs/search/index"
)

// An entry's revision is the post's version, and below it an article's count of other changes. It rises with
// every change, and still tells whether the text is the same.
const changeBits = 20

func versionOf(entry index.Entry) int { return entry.Revision >> changeBits }

func articleEntry(article *event.Article) index.Entry {
	entry := index.Entry{Post: article.Post(), Revision: article.Version<<changeBits + min(article.Changes, 1<<changeBits-1), State: article.State()}
	if entry.State == visibility.Live {
		entry.Board, entry.Author = article.CurrentBoard(), article.Author
	}
	return entry
}

func commentEntry(comment *call.Standing) index.Entry {
	entry := index.Entry{Post: comment.Post, Revision: comment.Version << changeBits, State: comment.State}
	if entry.State == visibility.Live {
		entry.Author = comment.Author
	}
	return entry
}

func goneEntry(post event.PostRef) index.Entry {
	return index.Entry{Post: post, State: visibility.Deleted}
}

// entryOf takes nil for a post that is deleted or never was.
func entryOf(post event.PostRef, text *call.Text) index.Entry {
	switch {
	case text == nil:
		return goneEntry(post)
	case post.IsComment:
		return commentEntry(&text.Standing)
	}
	return articleEntry(text.Summary)
}

// serves reports whether searches get from the stored entry, which is zero if there is none, what they would from
// the wanted one.
func serves(stored, wanted index.Entry) bool {
	if wanted.State.IsFinal() {
		return stored == index.Entry{} || stored.State.IsFinal()
	}
	return versionOf(stored) == versionOf(wanted) && stored.State == wanted.State && stored.Board == wanted.Board && stored.Author == wanted.Author
}

// isAhead reports whether the index would ignore the wanted entry. The stored one must have been read first. It is
// then ahead only if the owner's database has gone back, as in a restore.
func isAhead(stored, wanted index.Entry) bool {
	return !wanted.State.IsFinal() && (stored.State.IsFinal() || stored.Revision > wanted.Revision)
}
