// Package forum brings a community over from other software. docs/moving-in.md says what becomes of its rows.
//
// A Reader knows one forum's files, and hands over plain rows in any order. Read cleans them and keeps them in a
// scratch database, and is the only step that can refuse them. Each then sorts and joins them there, and hands them
// on as an archive's records. So the forum need not fit in memory, and the next forum needs only a Reader.
package forum

import (
	"context"
	"errors"
	"io"
	"os"
	"time"

	"madang/cmd/madang/forum/scratch"
	"madang/internal/admin/archive"
	"madang/internal/ids"
)

// Reader reads one kind of forum.
type Reader func(context.Context, *Intake) error

// Options is what the operator chooses.
type Options struct {
	// Now is the time of the import.
	Now time.Time
	// AdminPasswordHash is for the user admin, whom every site has.
	AdminPasswordHash string
	// Files, if set, is where the images of bodies are looked for.
	Files *os.Root
	// Changes, if set, gets a line for every row that is changed or left out.
	Changes io.Writer
	// Reading and Loading are told how far Read and Each are, from 0 to 1.
	Reading, Loading func(done float64)
}

// Forum is one that has been read. It is an archive.Source.
type Forum struct {
	Report  *Report
	options Options
	db      *scratch.DB
	ids     *idMaker

	// These belong to Each.
	take          func(archive.Record) error
	staged, taken int
}

// Read takes in a whole forum, and changes no site. Close the result.
func Read(ctx context.Context, read Reader, options Options) (*Forum, error) {
	db, err := scratch.Open(ctx, schema)
	if err != nil {
		return nil, err
	}
	f := &Forum{Report: newReport(options.Changes), options: options, db: db, ids: new(idMaker)}
	if err := f.stage(ctx, read); err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return f, nil
}

// Close frees the disk that it takes. It may be called again.
func (f *Forum) Close() error { return f.db.Close() }

// Line implements archive.Source. A record may be made from several lines.
func (*Forum) Line() int64 { return 0 }

// Each implements archive.Source. It can run once.
func (f *Forum) Each(ctx context.Context, _ []archive.Record, take func(archive.Record) error) error {
	f.take = take
	for _, step := range []func(context.Context) error{
		f.loadUsers, f.numberArticles, f.finishBodies, f.loadBoards, f.loadArticles, f.loadOldURLs, f.loadComments, f.loadLikes, f.loadFollows,
	} {
		if err := step(ctx); err != nil {
			return err
		}
	}
	return errors.Join(f.Report.err, f.Close())
}

// advance counts a staged row as done.
func (f *Forum) advance() {
	const rowsPerReport = 1000
	f.taken++
	if f.taken%rowsPerReport == 0 && f.options.Loading != nil {
		f.options.Loading(float64(f.taken) / float64(f.staged))
	}
}

// newID is for a row that has no time of its own.
func (f *Forum) newID() ids.ID { return f.ids.next(f.options.Now) }

// claim counts one more use of a name, and returns how many it has had.
func (f *Forum) claim(kind, name string) (uses int, err error) {
	_, err = f.db.Get(`INSERT INTO claims VALUES (?, ?, 1) ON CONFLICT DO UPDATE SET uses = uses + 1 RETURNING uses`, []any{kind, name}, &uses)
	return uses, err
}
