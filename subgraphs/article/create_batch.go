package article

import (
	"context"
	"slices"

	"madang/contract/call"
	"madang/contract/event"
	"madang/contract/viewer"
	"madang/ent/articledb"
	"madang/internal/batch"
	"madang/internal/fault"
	"madang/internal/ids"
	"madang/internal/store"
)

// post is a checked request. Its row lacks only an ID.
type post struct {
	by      viewer.Viewer
	request store.Request
	row     *articledb.Article
}

// posted is the article that a request made or had made before, or why it was refused.
type posted struct {
	change  *event.ArticleChange
	refusal error
	// isLeftOut says that the batch did not get the board's lock, and has done nothing for this post.
	isLeftOut bool
	// await returns when queries see the article.
	await func()
}

// enqueue saves a post with those that come at the same time. Without shards all boards share a queue. A post
// whose board is locked then goes on to that board's own, where it keeps no other board waiting.
func (s *Service) enqueue(ctx context.Context, p post) (posted, error) {
	done, err := s.posts.Do(ctx, s.db.Together(p.row.BoardID), p)
	if done.isLeftOut {
		return s.posts.Do(ctx, p.row.BoardID, p)
	}
	return done, err
}

// createAll saves a batch of articles in one transaction, which costs little more than one article's.
func (s *Service) createAll(ctx context.Context, queue ids.ID, posts []post) ([]posted, error) {
	// A transaction must stay on one shard, and boards are not sharded. One that is deleted meanwhile has closed its count.
	targets, err := s.loadBoards(ctx, batch.Map(posts, func(p post) ids.ID { return p.row.BoardID }))
	if err != nil {
		return nil, err
	}
	refusals := make([]posted, len(posts))
	var boards []ids.ID
	for i, p := range posts {
		if refusals[i].refusal = call.MayPost(p.by, targets[i]); refusals[i].refusal == nil {
			boards = append(boards, p.row.BoardID)
		}
	}
	if len(boards) == 0 {
		return refusals, nil
	}
	results, await, err := store.Commit(ctx, s.db, func(tx *transaction) ([]posted, error) {
		counts, err := lockCounts(ctx, tx, queue, batch.Distinct(boards))
		if err != nil {
			return nil, err
		}
		results, made := slices.Clone(refusals), map[ids.ID]*event.ArticleChange{}
		var rows []*articledb.Article
		for i, p := range posts {
			if results[i].refusal != nil {
				continue
			}
			if count := counts[p.row.BoardID]; count == nil {
				results[i].isLeftOut = true
				continue
			} else if s.isClosing(count) {
				results[i].refusal = call.ErrNoBoard
				continue
			}
			id, isRetry, err := tx.Admit(ctx, p.row.BoardID, p.request)
			switch {
			case fault.Is(err, fault.Conflict):
				results[i].refusal = err
			case err != nil:
				return nil, err
			case !isRetry:
				p.row.ID = id
				rows, made[id] = append(rows, p.row), changeOf(p.row)
			case made[id] == nil:
				first, err := find(ctx, tx.DB, event.ArticleRef{ID: id, Board: p.row.BoardID})
				if err != nil {
					return nil, err
				}
				made[id] = changeOf(first)
			}
			results[i].change = made[id]
		}
		return results, insertAll(ctx, tx, rows, made, counts)
	})
	for i := range results {
		results[i].await = await
	}
	return results, err
}

// bytesPerInsert keeps a statement far below what MySQL and Vitess take.
const bytesPerInsert = 1 << 20

// insertAll takes the counts that it has locked, as they were before these articles.
func insertAll(ctx context.Context, tx *transaction, rows []*articledb.Article, changes map[ids.ID]*event.ArticleChange, counts map[ids.ID]*articledb.BoardCount) error {
	if len(rows) == 0 {
		return nil
	}
	size := func(row *articledb.Article) int { return len(row.Body) + len(row.Attachments)*(maxURL+maxAlt) }
	for some := range batch.ChunkBy(rows, size, bytesPerInsert) {
		err := tx.DB.Article.MapCreateBulk(some, func(create *articledb.ArticleCreate, i int) {
			row := some[i]
			create.SetID(row.ID).SetBoardID(row.BoardID).SetAuthorID(row.AuthorID).SetTitle(row.Title).SetBody(row.Body).
				SetAttachments(row.Attachments).SetExcerpt(row.Excerpt).SetExcerptRules(row.ExcerptRules).SetBodyImage(row.BodyImage).
				SetHeld(row.Held).SetWithheld(isWithheld(row)).SetUnlisted(isUnlisted(row))
		}).Exec(ctx)
		if err != nil {
			return err
		}
	}
	listed := slices.DeleteFunc(slices.Clone(rows), isUnlisted)
	for _, row := range listed {
		counts[row.BoardID].Articles++
		counts[row.BoardID].Version++
	}
	for _, row := range listed {
		changes[row.ID].BoardCount = countOf(counts[row.BoardID])
	}
	for _, row := range rows {
		emitChange(tx, row.AuthorID, changes[row.ID])
	}
	if len(listed) == 0 {
		return nil
	}
	return countInLists(ctx, tx, +1, batch.Map(listed, refOf))
}
