package forum

import (
	"strings"
	"time"

	"madang/cmd/madang/forum/markup"
	"madang/contract/event"
	"madang/contract/visibility"
	"madang/internal/admin/archive"
	"madang/internal/ids"
	"madang/internal/text"
	"madang/internal/text/markdown"
	"madang/subgraphs/like"
	"madang/subgraphs/moderation"
)

// hiddenReason is what the author of a hidden post reads, and staff in the log.
const hiddenReason = "It was secret or hidden on the forum that it came from."

// body gives a post's Markdown, or nothing if it is blank.
func (c cleaner) body(p Post) string {
	body := c.text(p.Body)
	switch p.Format {
	case Text:
		body = markdown.Escape(body)
	case HTML:
		var err error
		if body, err = markup.FromHTML(body); err != nil {
			c.note(tangledHTML, "%v", err)
			body = markdown.Escape(markup.WordsOf(strings.ReplaceAll(p.Body, "\x00", "")))
		}
	}
	if text.IsBlank(body) {
		return ""
	}
	return body
}

// post gives the values of postColumns.
func (c cleaner) post(p Post, body string) []any {
	if body == "" {
		c.note(blankPost, "")
	}
	at, editedAt := c.time(p.CreatedAt), int64(0)
	// Many forums give a post that nobody has edited the time that it was written, or 1970.
	if p.EditedAt.After(p.CreatedAt) && p.EditedAt.After(archive.EarliestTime) {
		editedAt = c.time(p.EditedAt)
	}
	return append(make([]any, 0, 16),
		p.File, p.Line, p.ID, p.Author, c.short(p.AuthorName, archive.MaxAuthorName), at, editedAt, c.count(p.Likes), p.Hidden, c.isUnfinished(body))
}

// stagedPost is a post as the scratch database gives it back.
type stagedPost struct {
	Origin
	author                      ids.ID
	authorKey, authorName, body string
	at, editedAt                int64
	likes                       int
	isHidden                    bool
}

// selectPost is the columns of a stagedPost, for a query that calls its table p.
const selectPost = `p.file, p.line, coalesce((SELECT id FROM user_ids WHERE key = p.author), 0), p.author, p.author_name, p.at, p.edited_at, p.likes, p.hidden, p.body`

func (p *stagedPost) columns(more ...any) []any {
	return append([]any{&p.File, &p.Line, (*int64)(&p.author), &p.authorKey, &p.authorName, &p.at, &p.editedAt, &p.likes, &p.isHidden, &p.body}, more...)
}

// shown is what the records of articles and of comments have in common.
type shown struct {
	authorName          string
	createdAt, editedAt *time.Time
	marks               visibility.Marks
}

// loadPost hands on what other subgraphs keep of a post: its likes, and the action that hides it. comment is zero for an article.
func (f *Forum) loadPost(p *stagedPost, of event.ArticleRef, comment ids.ID) (shown, error) {
	f.advance()
	ref, likes := of.Post(), &like.ImportedRecord{Article: of.ID, Board: of.Board, Count: p.likes}
	if comment != 0 {
		ref, likes.Board, likes.Comment = event.CommentRef{ID: comment, Article: of.ID}.Post(), 0, comment
	}
	s := shown{createdAt: ownTime(ref.ID, time.UnixMilli(p.at))}
	if p.editedAt != 0 {
		s.editedAt = new(time.UnixMilli(p.editedAt).UTC())
	}
	if p.author == 0 {
		s.authorName = p.authorName
		if p.authorKey != "" && p.authorKey != "0" { // Many forums give a guest the number zero.
			f.Report.Note(missingAuthor, p.Origin, "%.60q", p.authorKey)
		}
	}
	f.Report.Likes += p.likes
	if p.likes > 0 {
		if err := f.take(likes); err != nil {
			return s, err
		}
	}
	if !p.isHidden {
		return s, nil
	}
	// Each post has an action of its own, so that staff can show one without the others.
	action := f.newID()
	s.marks = visibility.Marks{{Action: action}}
	return s, f.take(&moderation.ActionRecord{
		ID: action, Origin: action, Kind: event.Hide, Reason: hiddenReason, Progress: 1,
		Posts: []moderation.PostRecord{{ID: ref.ID, Shard: ref.Shard, IsComment: comment != 0, Author: p.author}},
	})
}
