package forum

import (
	"context"
	"strings"

	"madang/cmd/madang/forum/markup"
	"madang/internal/ids"
	"madang/internal/text"
	"madang/internal/text/markdown"
	"madang/subgraphs/media/picture"
)

// isUnfinished picks the few bodies that need more than staging can do: an upload's name depends on its author's
// ID, and a body's length on those names.
func (f *Forum) isUnfinished(body string) bool {
	return strings.Contains(body, "![") && (f.options.Files != nil || strings.Contains(body, dataScheme)) ||
		len(body) > markdown.MaxLength/2 && text.Verbatim("", body, 0, markdown.MaxLength) != nil
}

// finishBodies makes uploads of images, and comments of what a body has no room for.
func (f *Forum) finishBodies(ctx context.Context) error {
	images := uploader{Forum: f, pictures: picture.NewProcessor()}
	for _, posts := range []struct{ table, article, rest string }{
		// What follows an article has no key, and so comes before any comment of the same instant. Hiding the article hides it.
		{table: "articles", article: "key", rest: `NULL AS key, '' AS parent, false AS hidden`},
		{table: "comments", article: "article", rest: `key, key AS parent, hidden`},
	} {
		var origin Origin
		var row int64
		var author ids.ID
		var body string
		query := `SELECT file, line, rowid, coalesce((SELECT id FROM user_ids WHERE key = author), 0), body FROM ` + posts.table + ` p
			WHERE unfinished AND EXISTS (SELECT 1 FROM article_ids WHERE key = p.` + posts.article + `) ORDER BY ` + byAge
		err := f.db.Each(ctx, query, []any{&origin.File, &origin.Line, &row, &author, &body}, func() error {
			shown, err := images.upload(ctx, origin, author, body)
			if err != nil {
				return err
			}
			parts := markup.Split(shown, markdown.MaxLength)
			if len(parts) > 1 {
				f.Report.Note(longBody, origin, "%d parts", len(parts))
			}
			err = f.db.Exec(`UPDATE `+posts.table+` SET body = ? WHERE rowid = ?`, parts[0], row)
			for part := 1; part < len(parts) && err == nil; part++ {
				err = f.db.Exec(`
					INSERT INTO comments (file, line, author, author_name, at, edited_at, likes, article, key, parent, hidden, part, body)
					SELECT file, line, author, author_name, at, 0, 0, `+posts.article+`, `+posts.rest+`, ?, ? FROM `+posts.table+` WHERE rowid = ?`, part, parts[part], row)
			}
			return err
		})
		if err != nil {
			return err
		}
	}
	return nil
}
