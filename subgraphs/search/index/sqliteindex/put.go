package sqliteindex

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"madang/contract/event"
	"madang/contract/visibility"
	"madang/internal/batch"
	"madang/internal/ids"
	"madang/subgraphs/search/index"
)

// dropsAtOnce is how many comments of deleted articles one transaction drops.
const dropsAtOnce = 500

// tidyPages is how much merging each transaction does. FTS5's own begins only every 64 pages, so posts that come one
// by one would leave up to 16 tiny segments, and a search looks up each term in each.
const tidyPages = 8

// Put implements index.Engine.
func (x *Index) Put(ctx context.Context, documents []index.Document) error {
	// Articles go first, so that their comments learn their home.
	documents = slices.Clone(documents)
	slices.SortStableFunc(documents, func(a, b index.Document) int {
		return cmp.Or(cmp.Compare(kindOf(a.Post), kindOf(b.Post)), cmp.Compare(a.Post.ID, b.Post.ID))
	})
	if err := change(ctx, x, documents, (*changes).put); err != nil {
		return err
	}
	var deleted []string
	for _, document := range documents {
		if !document.Post.IsComment && document.State.IsFinal() {
			deleted = append(deleted, quote(threadTerm(document.Post.ID)))
		}
	}
	return x.dropComments(ctx, deleted)
}

// dropComments takes the terms of deleted threads. It commits in steps, so that a thread which takes longer than
// the caller has is finished by later calls.
func (x *Index) dropComments(ctx context.Context, threads []string) error {
	const selectStep = selectStored + `WHERE key IN (SELECT rowid FROM texts (?) WHERE rowid >= ? ORDER BY rowid LIMIT ?) ORDER BY key`
	for from, more := int64(0), len(threads) > 0; more; {
		comments, err := all(ctx, x.readers, (*stored).columns, selectStep, anyOf(threads), from, dropsAtOnce)
		if err != nil {
			return err
		}
		if more = len(comments) == dropsAtOnce; more {
			from = comments[dropsAtOnce-1].key + 1
		}
		err = x.Forget(ctx, batch.Map(comments, func(comment stored) event.PostRef { return comment.Post }))
		if err != nil {
			return err
		}
	}
	return nil
}

// Forget implements index.Engine.
func (x *Index) Forget(ctx context.Context, posts []event.PostRef) error {
	return change(ctx, x, posts, (*changes).forget)
}

func kindOf(post event.PostRef) index.Kind {
	if post.IsComment {
		return index.Comments
	}
	return index.Articles
}

// changes is a transaction on posts, with what it still has to do to texts and about.
type changes struct {
	*transaction
	// texts has the new terms for each key, or "" for none. FTS5 writes a segment whenever a rowid is below the
	// one before, so they are applied last, and in order.
	texts                   map[int64]string
	posts, length, unerased int
}

func change[T any](ctx context.Context, x *Index, items []T, apply func(*changes, context.Context, T) error) error {
	if len(items) == 0 {
		return nil
	}
	return x.write(ctx, func(tx *transaction) error {
		c := &changes{transaction: tx, texts: map[int64]string{}}
		// The transaction ends with ctx. A statement that also watched it would start a goroutine for that.
		ctx := context.WithoutCancel(ctx)
		for _, item := range items {
			if err := apply(c, ctx, item); err != nil {
				return err
			}
		}
		if err := c.finish(ctx); err != nil {
			return err
		}
		_, err := merge(ctx, tx, tidyPages)
		return err
	})
}

type thread struct {
	home      ids.ID
	isDeleted bool
}

func (t *thread) columns() []any { return []any{&t.home, &t.isDeleted} }

func (c *changes) put(ctx context.Context, document index.Document) error {
	post := document.Post
	if document.State != visibility.Live {
		document = index.Removal(post, document.Revision, document.State)
	}
	in, err := first(ctx, c, (*thread).columns, `SELECT home, is_deleted FROM threads WHERE article = ?`, index.ArticleID(post))
	if err == nil && in.isDeleted && post.IsComment {
		return c.forget(ctx, post) // dropComments may not have come to it.
	}
	if err != nil || in.isDeleted {
		return err
	}
	rows, err := lookUp(ctx, c, post)
	old, exists := rows[post]
	if err != nil || old.State.IsFinal() || document.Revision < old.Revision && !document.State.IsFinal() {
		return err
	}
	key := old.key
	if exists {
		c.dropText(old)
	} else if key, err = newKey(ctx, c.transaction, post.ID); err != nil {
		return err
	}
	if !post.IsComment {
		in.home = post.Shard
		if err := c.placeThread(ctx, document.Entry); err != nil {
			return err
		}
	}
	length := document.Title.Length + document.Body.Length
	if document.State == visibility.Live {
		c.posts, c.length = c.posts+1, c.length+length
	}
	c.texts[key] = termsOf(document, in.home)
	return c.exec(ctx, `INSERT OR REPLACE INTO posts VALUES (?, ?, ?, ?, ?, ?, ?, ?)`,
		key, post.ID, post.Shard, post.IsComment, document.Revision, document.State, document.Author, length)
}

func (c *changes) placeThread(ctx context.Context, article index.Entry) error {
	return c.exec(ctx, `INSERT OR REPLACE INTO threads VALUES (?, ?, ?, ?)`, article.Post.ID, article.Post.Shard, article.Board, article.State.IsFinal())
}

func (c *changes) forget(ctx context.Context, post event.PostRef) error {
	rows, err := lookUp(ctx, c, post)
	old, exists := rows[post]
	if err != nil || !exists {
		return err
	}
	if !post.IsComment {
		if err := c.exec(ctx, `DELETE FROM threads WHERE article = ?`, post.ID); err != nil {
			return err
		}
	}
	return c.dropRow(ctx, old)
}

func (c *changes) dropRow(ctx context.Context, old stored) error {
	c.dropText(old)
	return c.exec(ctx, `DELETE FROM posts WHERE key = ?`, old.key)
}

func (c *changes) dropText(old stored) {
	c.texts[old.key] = ""
	if old.State == visibility.Live {
		c.posts, c.length, c.unerased = c.posts-1, c.length-old.length, c.unerased+1
	}
}

func (c *changes) finish(ctx context.Context) error {
	if len(c.texts) == 0 {
		return nil
	}
	for _, key := range slices.Sorted(maps.Keys(c.texts)) {
		if err := c.setText(ctx, key, c.texts[key]); err != nil {
			return err
		}
	}
	return c.exec(ctx, `UPDATE about SET posts = posts + ?, length = length + ?, unerased = unerased + ?`, c.posts, c.length, c.unerased)
}

func (tx *transaction) setText(ctx context.Context, key int64, terms string) error {
	if terms == "" {
		return tx.exec(ctx, `DELETE FROM texts WHERE rowid = ?`, key)
	}
	return tx.exec(ctx, `INSERT OR REPLACE INTO texts (rowid, terms) VALUES (?, ?)`, key, terms)
}
