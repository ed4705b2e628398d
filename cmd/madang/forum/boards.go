package forum

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"strings"
	"unicode"

	"golang.org/x/text/runes"
	"golang.org/x/text/unicode/norm"

	"madang/contract/event"
	"madang/contract/visibility"
	"madang/internal/admin/archive"
	"madang/internal/ids"
	"madang/subgraphs/article"
	"madang/subgraphs/comment/path"
)

// unsorted takes the articles whose board is not there. Nobody knows who could read them, so only staff can.
var unsorted = Board{Name: "Unsorted", Readers: visibility.Staff}

const insertBoard = `INSERT INTO boards VALUES (?, ?, ?, ?, ?, ?, ?)`

func (b Board) stage(f *Forum) []insert {
	c := cleaner{f, b.Origin}
	return []insert{{insertBoard, []any{
		b.File, b.Line, b.ID, c.short(b.Name, article.MaxBoardName), c.trimmed(b.Slug), c.short(b.Description, article.MaxBoardDescription), int(b.Readers),
	}}}
}

// boardID makes the ID of a board when it is first needed. The empty key is that of unsorted.
func (f *Forum) boardID(key string) (id ids.ID, err error) {
	if found, err := f.db.Get(`SELECT id FROM board_ids WHERE key = ?`, []any{key}, &id); found || err != nil {
		return id, err
	}
	if key == "" {
		if err := f.db.Exec(insertBoard, "", 0, "", unsorted.Name, "", "", int(unsorted.Readers)); err != nil {
			return 0, err
		}
	}
	id = f.ids.next(archive.EarliestTime)
	return id, f.db.Exec(`INSERT INTO board_ids VALUES (?, ?)`, key, int64(id))
}

func (f *Forum) loadBoards(ctx context.Context) error {
	pins, err := f.choosePins(ctx)
	if err != nil {
		return err
	}
	var b Board
	// Those whose slugs are in order go first, so that no slug that is made up takes one of theirs.
	const query = `SELECT * FROM boards ORDER BY slug = '' OR slug GLOB '*[^a-z0-9-]*', key = '', length(key), key`
	return f.db.Each(ctx, query, []any{&b.File, &b.Line, &b.ID, &b.Name, &b.Slug, &b.Description, (*int8)(&b.Readers)}, func() error {
		f.Report.Boards++
		id, badID := f.boardID(b.ID)
		slug, badSlug := f.slugFor(b)
		if err := cmp.Or(badID, badSlug); err != nil {
			return err
		}
		if b.Slug != "" && slug != b.Slug {
			f.Report.Note(changedSlug, b.Origin, "%.60q is now %s", b.Slug, slug)
		}
		return f.take(&article.BoardRecord{
			ID: id, Version: 1, Slug: slug, Name: cmp.Or(b.Name, slug), Description: b.Description, Readers: b.Readers,
			MaxCommentDepth: path.MaxDepth, Pins: pins[id],
		})
	})
}

func (f *Forum) choosePins(ctx context.Context) (map[ids.ID][]article.PinRecord, error) {
	pins := map[ids.ID][]article.PinRecord{}
	var origin Origin
	var pin article.PinRecord
	var isHidden bool
	const query = `SELECT file, line, id, i.board, hidden FROM articles a CROSS JOIN article_ids i USING (key) WHERE pinned ORDER BY id DESC`
	return pins, f.db.Each(ctx, query, []any{&origin.File, &origin.Line, &pin.ID, &pin.Board, &isHidden}, func() error {
		if isHidden || len(pins[pin.Board]) == article.MaxPins {
			f.Report.Note(extraPin, origin, "")
		} else {
			pins[pin.Board] = append(pins[pin.Board], pin)
		}
		return nil
	})
}

func (f *Forum) slugFor(b Board) (string, error) {
	stem := cmp.Or(slugOf(b.Slug), slugOf(b.Name), slugOf("board-"+b.ID))
	for slug, number := stem, 1; ; {
		if uses, err := f.claim("slug", slug); uses == 1 || err != nil {
			return slug, err
		}
		number++
		end := fmt.Sprint("-", number)
		slug = stem[:min(len(stem), article.MaxSlug-len(end))] + end
	}
}

var notInSlug = regexp.MustCompile(`[^a-z0-9]+`)

// slugOf is empty if too little of the text is left.
func slugOf(text string) string {
	if event.SlugPattern.MatchString(text) {
		return text
	}
	plain := runes.Remove(runes.In(unicode.Mn)).String(norm.NFKD.String(strings.ToLower(text)))
	slug := strings.Trim(fmt.Sprintf("%.*s", article.MaxSlug, strings.TrimLeft(notInSlug.ReplaceAllString(plain, "-"), "-")), "-")
	return event.SlugPattern.FindString(slug)
}
