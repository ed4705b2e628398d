package forum

import (
	"cmp"
	"context"
	"time"

	"madang/contract/event"
	"madang/subgraphs/comment"
	"madang/subgraphs/comment/path"
)

func (m Comment) stage(f *Forum) []insert {
	c := cleaner{f, m.Origin}
	body := c.body(m.Post)
	return []insert{{`INSERT INTO comments VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, 0, ?)`, append(c.post(m.Post, body), m.Article, m.Parent, body)}}
}

// loadComments holds the shape of one thread at a time, and reads each comment's text only when its turn comes.
func (f *Forum) loadComments(ctx context.Context) error {
	var t thread
	var next event.ArticleRef
	var row, parent int64
	const query = `
		SELECT coalesce(a.id, 0), coalesce(a.board, 0), c.rowid,
			iif(c.parent = '', 0, coalesce((SELECT min(rowid) FROM comments WHERE key = c.parent), -1))
		FROM comments c LEFT JOIN article_ids a ON a.key = c.article
		ORDER BY 1, c.at, length(c.key), c.key, c.part`
	err := f.db.Each(ctx, query, []any{(*int64)(&next.ID), (*int64)(&next.Board), &row, &parent}, func() error {
		if next.ID == 0 {
			return f.noteComment(orphanComment, row, "article")
		}
		if next != t.article {
			if err := f.loadThread(ctx, &t); err != nil {
				return err
			}
			t = thread{article: next, comments: t.comments[:0]}
		}
		t.comments = append(t.comments, node{row: row, parentRow: parent})
		return nil
	})
	if err != nil {
		return err
	}
	return f.loadThread(ctx, &t)
}

// noteComment reports a comment with the value of one of its columns.
func (f *Forum) noteComment(finding Finding, row int64, column string) error {
	var origin Origin
	var value string
	found, err := f.db.Get(`SELECT file, line, `+column+` FROM comments WHERE rowid = ? AND part = 0`, []any{row}, &origin.File, &origin.Line, &value)
	if found {
		f.Report.Note(finding, origin, "%s %.60q", column, value)
	}
	return err
}

func (f *Forum) loadThread(ctx context.Context, t *thread) (err error) {
	if len(t.comments) == 0 {
		return nil
	}
	t.arrange(func(finding Finding, row int64) { err = cmp.Or(err, f.noteComment(finding, row, "parent")) })
	if err != nil {
		return err
	}
	if err := f.take(&comment.ThreadRecord{Article: t.article.ID, Board: t.article.Board, RepliesIssued: int64(t.root.replies)}); err != nil {
		return err
	}
	return f.loadReplies(ctx, t, &t.root, "")
}

func (f *Forum) loadReplies(ctx context.Context, t *thread, parent *node, below path.Path) error {
	earlier := int64(0)
	for reply := parent.firstReply; reply != nil; reply = reply.nextSibling {
		place, err := below.Child(earlier)
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return err
		}
		earlier++
		if err := f.loadComment(t.article, reply, place); err != nil {
			return err
		}
		if err := f.loadReplies(ctx, t, reply, place); err != nil {
			return err
		}
	}
	return nil
}

func (f *Forum) loadComment(of event.ArticleRef, n *node, place path.Path) error {
	var p stagedPost
	var likedKey string
	const query = `SELECT ` + selectPost + `, coalesce((SELECT comment FROM likes WHERE comment = p.key AND comment != '' AND p.part = 0), '')
		FROM comments p WHERE rowid = ?`
	if _, err := f.db.Get(query, []any{n.row}, p.columns(&likedKey)...); err != nil {
		return err
	}
	f.Report.Comments++
	id := f.ids.next(time.UnixMilli(p.at))
	s, err := f.loadPost(&p, of, id)
	if err == nil && likedKey != "" {
		err = f.db.Exec(`INSERT INTO liked_comment_ids VALUES (?, ?, ?)`, likedKey, int64(id), int64(of.ID))
	}
	if err != nil {
		return err
	}
	return f.take(&comment.Record{
		ID: id, Article: of.ID, Author: p.author, AuthorName: s.authorName, Path: place, RepliesIssued: int64(n.replies), Version: 1,
		CreatedAt: s.createdAt, EditedAt: s.editedAt, Marks: s.marks, Body: p.body,
	})
}
