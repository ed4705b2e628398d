package forum

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"sync"

	"golang.org/x/sync/errgroup"

	"madang/internal/panics"
)

// A key is the old forum's ID, and an id is Madang's. Times are Unix milliseconds. A body is the last column, so
// that reading the others never steps over it.
const (
	postColumns = `file, line, key, author, author_name, at, edited_at, likes, hidden, unfinished`

	// A comment's part is zero, or numbers the comments that hold the rest of a long body, which share its key.
	schema = `
		CREATE TABLE users (file, line, key, at, handle, handle_key, display_name, email, password_hash, role, banned, bio);
		CREATE TABLE boards (file, line, key, name, slug, description, readers);
		CREATE TABLE articles (` + postColumns + `, board, views, pinned, locked, title, body);
		CREATE TABLE comments (` + postColumns + `, article, parent, part, body);
		CREATE TABLE old_urls (file, line, article, address);
		CREATE TABLE likes (file, line, user, article, comment);
		CREATE TABLE follows (file, line, follower, followed);

		CREATE TABLE user_ids (key PRIMARY KEY, id) WITHOUT ROWID;
		CREATE TABLE board_ids (key PRIMARY KEY, id) WITHOUT ROWID;
		CREATE TABLE article_ids (id INTEGER PRIMARY KEY, key, board, source);
		CREATE TABLE liked_comment_ids (key PRIMARY KEY, id, article) WITHOUT ROWID;
		CREATE TABLE uploads (author, path, address, PRIMARY KEY (author, path)) WITHOUT ROWID;
		CREATE TABLE claims (kind, name, uses, PRIMARY KEY (kind, name)) WITHOUT ROWID;`

	// byAge puts rows of one instant in the order of their keys, as numbers if they are.
	byAge = `at, length(key), key`
)

// Rows are cleaned and stored in batches of up to this size.
const batchRows, batchBytes = 500, 1 << 20

// insert stores one row in the scratch database.
type insert struct {
	statement string
	values    []any
}

// Intake takes a Reader's rows.
type Intake struct {
	*Report
	forum   *Forum
	ctx     context.Context
	workers *errgroup.Group
	storing sync.Mutex

	batch []Row
	bytes int
}

// Add takes a row, which was about this long in its file.
func (in *Intake) Add(row Row, bytes int) error {
	in.forum.staged++
	in.batch, in.bytes = append(in.batch, row), in.bytes+bytes
	if len(in.batch) < batchRows && in.bytes < batchBytes {
		return nil
	}
	in.flush()
	return context.Cause(in.ctx)
}

// Progress says how much of the files has been read, from 0 to 1.
func (in *Intake) Progress(done float64) {
	if tell := in.forum.options.Reading; tell != nil {
		tell(done)
	}
}

// flush has batches cleaned side by side, as converting HTML is the slowest step.
func (in *Intake) flush() {
	rows := in.batch
	in.batch, in.bytes = make([]Row, 0, batchRows), 0
	in.workers.Go(func() error { return panics.Catch(func() error { return in.store(rows) }) })
}

func (in *Intake) store(rows []Row) error {
	var inserts []insert
	for _, row := range rows {
		inserts = append(inserts, row.stage(in.forum)...)
	}
	in.storing.Lock()
	defer in.storing.Unlock()
	for _, one := range inserts {
		if err := in.forum.db.Exec(one.statement, one.values...); err != nil {
			return err
		}
	}
	return nil
}

func (f *Forum) stage(ctx context.Context, read Reader) error {
	const maxWorkers = 4
	in := &Intake{Report: f.Report, forum: f}
	in.workers, in.ctx = errgroup.WithContext(ctx)
	in.workers.SetLimit(min(runtime.GOMAXPROCS(0), maxWorkers))
	err := read(in.ctx, in)
	in.flush()
	if err := cmp.Or(in.workers.Wait(), err); err != nil {
		return err
	}
	for _, table := range []string{"users", "boards", "articles", "comments"} {
		if err := f.indexKeys(ctx, table); err != nil {
			return err
		}
	}
	return f.db.Run(ctx, `
		DELETE FROM articles WHERE body = '';
		DELETE FROM comments WHERE body = '';
		CREATE INDEX users_by_handle ON users (handle_key);
		CREATE INDEX likes_by_comment ON likes (comment) WHERE comment != ''`)
}

// indexKeys refuses a table in which two rows have one ID.
func (f *Forum) indexKeys(ctx context.Context, table string) error {
	if err := f.db.Run(ctx, fmt.Sprintf(`CREATE INDEX %[1]s_by_key ON %[1]s (key)`, table)); err != nil {
		return err
	}
	var key string
	var origin, first Origin
	query := fmt.Sprintf(`SELECT key, file, line FROM %[1]s WHERE key = (SELECT key FROM %[1]s GROUP BY key HAVING count(*) > 1) ORDER BY file, line`, table)
	return f.db.Each(ctx, query, []any{&key, &origin.File, &origin.Line}, func() error {
		if first.File != "" {
			return origin.Refuse("the ID %.80q is also that of line %d", key, first.Line)
		}
		first = origin
		return nil
	})
}
