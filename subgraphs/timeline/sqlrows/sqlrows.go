// Package sqlrows keeps timelines in the subgraph's own database.
package sqlrows

import (
	"cmp"
	"context"
	"slices"
	"time"

	"entgo.io/ent/dialect/sql"

	"madang/contract/event"
	"madang/ent/timelinedb"
	"madang/ent/timelinedb/delivery"
	"madang/ent/timelinedb/post"
	"madang/internal/batch"
	"madang/internal/clock"
	"madang/internal/ids"
	"madang/internal/store"
	"madang/subgraphs/timeline/rows"
)

const rowsPerStatement = 500

// Store is a rows.Store. Its writes are single statements that can be repeated, so they need no transaction.
type Store struct {
	db        *store.Store[*timelinedb.Client]
	retention time.Duration
	now       clock.Clock
}

// New keeps home timelines for the given time, if Sweep is called now and then.
func New(db *store.Store[*timelinedb.Client], retention time.Duration, now clock.Clock) *Store {
	return &Store{db: db, retention: retention, now: now}
}

// AddPosts implements rows.Store.
func (s *Store) AddPosts(ctx context.Context, entries ...rows.Entry) error {
	table := s.db.Autocommit.Post
	for chunk := range slices.Chunk(entries, rowsPerStatement) {
		err := table.CreateBulk(batch.Map(chunk, func(e rows.Entry) *timelinedb.PostCreate {
			return table.Create().SetID(e.Article.ID).SetBoardID(e.Article.Board).SetAuthorID(e.Author)
		})...).OnConflictColumns(post.FieldID).Update(func(u *timelinedb.PostUpsert) { u.SetIgnore(post.FieldBoardID) }).Exec(ctx)
		if err != nil {
			return err
		}
	}
	return nil
}

// Posts implements rows.Store.
func (s *Store) Posts(ctx context.Context, author ids.ID, wanted rows.Range) ([]rows.Entry, error) {
	if wanted.Limit == 0 {
		return nil, nil // ent takes that for no limit.
	}
	found, err := s.db.Read.Post.Query().Where(post.AuthorID(author), post.IDGTE(wanted.Since), post.IDLT(cmp.Or(wanted.Before, ids.Max))).
		Order(post.ByID(sql.OrderDesc())).Limit(wanted.Limit).All(ctx)
	return batch.Map(found, func(row *timelinedb.Post) rows.Entry {
		return rows.Entry{Article: event.ArticleRef{ID: row.ID, Board: row.BoardID}, Author: row.AuthorID}
	}), err
}

// Deliver implements rows.Store.
func (s *Store) Deliver(ctx context.Context, readers []ids.ID, entries []rows.Entry) error {
	return s.deliver(ctx, entries, func(rows.Entry) []ids.ID { return readers })
}

// DeliverOwn implements rows.Store.
func (s *Store) DeliverOwn(ctx context.Context, entries ...rows.Entry) error {
	return s.deliver(ctx, entries, rows.Entry.OwnReader)
}

func (s *Store) deliver(ctx context.Context, entries []rows.Entry, readersOf func(rows.Entry) []ids.ID) error {
	table := s.db.Autocommit.Delivery
	var inserts []*timelinedb.DeliveryCreate
	for _, e := range entries {
		for _, reader := range readersOf(e) {
			inserts = append(inserts, table.Create().SetID(ids.Join(reader, e.Article.ID)).
				SetReaderID(reader).SetArticleID(e.Article.ID).SetBoardID(e.Article.Board).SetAuthorID(e.Author))
		}
	}
	for chunk := range slices.Chunk(inserts, rowsPerStatement) {
		err := table.CreateBulk(chunk...).OnConflictColumns(delivery.FieldID).
			Update(func(u *timelinedb.DeliveryUpsert) { u.SetIgnore(delivery.FieldBoardID) }).Exec(ctx)
		if err != nil {
			return err
		}
	}
	return nil
}

// Home implements rows.Store.
func (s *Store) Home(ctx context.Context, reader ids.ID, wanted rows.Range) ([]rows.Entry, error) {
	if wanted.Limit == 0 {
		return nil, nil
	}
	found, err := s.db.Read.Delivery.Query().Where(
		delivery.ReaderID(reader),
		delivery.IDGTE(ids.Join(reader, wanted.Since)),
		delivery.IDLT(ids.Join(reader, cmp.Or(wanted.Before, ids.Max))),
	).Order(delivery.ByID(sql.OrderDesc())).Limit(wanted.Limit).All(ctx)
	return batch.Map(found, func(row *timelinedb.Delivery) rows.Entry {
		return rows.Entry{Article: event.ArticleRef{ID: row.ArticleID, Board: row.BoardID}, Author: row.AuthorID}
	}), err
}

// Sweep deletes a batch of the home timeline rows that are past the retention.
func (s *Store) Sweep(ctx context.Context) (more bool, err error) {
	table := s.db.Autocommit.Delivery
	old, err := table.Query().Where(delivery.ArticleIDLT(ids.FirstAt(s.now().Add(-s.retention)))).Limit(rowsPerStatement).IDs(ctx)
	if len(old) == 0 || err != nil {
		return false, err
	}
	_, err = table.Delete().Where(delivery.IDIn(old...)).Exec(ctx)
	return true, err
}
