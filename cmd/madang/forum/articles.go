package forum

import (
	"context"
	"strings"
	"time"

	"madang/contract/event"
	"madang/internal/text/markdown"
	"madang/subgraphs/article"
	"madang/subgraphs/view"
)

func (a Article) stage(f *Forum) []insert {
	c := cleaner{f, a.Origin}
	body := c.body(a.Post)
	title, rest := c.cut(a.Title, article.MaxTitle)
	switch {
	case rest != "":
		c.note(longTitle, "")
		body = strings.TrimSuffix(markdown.Escape(rest)+"\n\n"+body, "\n\n")
	case body == "" && title != "":
		c.note(onlyTitle, "")
		body = markdown.Escape(title)
	}
	values := append(c.post(a.Post, body), a.Board, c.count(a.Views), a.Pinned, a.Locked, title, body)
	return append(c.oldURLs(a), insert{`INSERT INTO articles VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`, values})
}

// numberArticles gives each its ID. Boards need those for their pins, and come first in an archive.
func (f *Forum) numberArticles(ctx context.Context) error {
	var origin Origin
	var key, board string
	var at, source int64
	var hasBoard bool
	const query = `SELECT file, line, key, at, rowid, board, board IN (SELECT key FROM boards) FROM articles ORDER BY ` + byAge
	err := f.db.Each(ctx, query, []any{&origin.File, &origin.Line, &key, &at, &source, &board, &hasBoard}, func() error {
		if !hasBoard {
			f.Report.Note(missingBoard, origin, "%.60q", board)
			board = unsorted.ID
		}
		boardID, err := f.boardID(board)
		if err != nil {
			return err
		}
		return f.db.Exec(`INSERT INTO article_ids VALUES (?, ?, ?, ?)`, int64(f.ids.next(time.UnixMilli(at))), key, int64(boardID), source)
	})
	if err != nil {
		return err
	}
	return f.db.Run(ctx, `CREATE INDEX article_ids_by_key ON article_ids (key, board)`)
}

func (f *Forum) loadArticles(ctx context.Context) error {
	var p stagedPost
	var ref event.ArticleRef
	var title string
	var views int
	var isLocked bool
	const query = `SELECT ` + selectPost + `, i.id, i.board, p.title, p.views, p.locked FROM article_ids i CROSS JOIN articles p ON p.rowid = i.source ORDER BY i.id`
	return f.db.Each(ctx, query, p.columns((*int64)(&ref.ID), (*int64)(&ref.Board), &title, &views, &isLocked), func() error {
		f.Report.Articles++
		s, err := f.loadPost(&p, ref, 0)
		if err == nil && views > 0 {
			err = f.take(&view.Record{Article: ref.ID, Board: ref.Board, Count: views})
		}
		if err != nil {
			return err
		}
		return f.take(&article.Record{
			ID: ref.ID, Board: ref.Board, Author: p.author, AuthorName: s.authorName, Version: 1, CreatedAt: s.createdAt, EditedAt: s.editedAt,
			Locked: isLocked, Marks: s.marks, Title: title, Body: p.body,
		})
	})
}
