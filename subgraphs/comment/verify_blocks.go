package comment

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"madang/contract/call"
	"madang/contract/event"
	"madang/ent/commentdb"
	"madang/ent/commentdb/block"
	"madang/ent/commentdb/thread"
	"madang/graph"
	"madang/internal/admin/verify"
	"madang/internal/ids"
)

// longTail is a tail that writers would have cut by now.
const longTail = 2*blockSize + 2*tailInterval

func (s *Service) blockCheck() verify.Check[event.ArticleRef] {
	threads := verify.Keyset(func(t *commentdb.Thread) ids.ID { return t.ID }, func(ctx context.Context, after ids.ID) ([]*commentdb.Thread, error) {
		return s.db.Read.Thread.Query().Where(thread.IDGT(after)).Order(thread.ByID()).Limit(verify.PageSize).All(ctx)
	})
	return verify.Check[event.ArticleRef]{
		What: "thread's page index", Stage: verify.Owned, Backfill: true, FinishesImport: true,
		Walk: verify.Keys(threads, threadRef), Compare: s.compareBlocks,
		Repair: func(ctx context.Context, articles []event.ArticleRef) error {
			return verify.Each(ctx, articles, s.repairBlocks)
		},
	}
}

// compareBlocks looks at the threads that have blocks, or are long enough to need some.
func (s *Service) compareBlocks(ctx context.Context, articles []event.ArticleRef) ([]verify.Suspect[event.ArticleRef], error) {
	threads := event.ArticleIDs(articles)
	var cut []ids.ID
	badCut := s.db.Read.Block.Query().Where(block.ArticleIDIn(threads...)).Unique(true).Select(block.FieldArticleID).Scan(ctx, &cut)
	long, badLong := s.db.Read.Thread.Query().Where(thread.IDIn(threads...), thread.CommentsGT(blockSize)).IDs(ctx)
	if err := cmp.Or(badCut, badLong); err != nil {
		return nil, err
	}
	articles = slices.DeleteFunc(slices.Clone(articles), func(a event.ArticleRef) bool { return !slices.Contains(cut, a.ID) && !slices.Contains(long, a.ID) })
	return verify.Gather(ctx, articles, s.firstWrongBlock)
}

// firstWrongBlock takes no lock. A write in flight can make a block look wrong, which a second look shows.
func (s *Service) firstWrongBlock(ctx context.Context, article event.ArticleRef) ([]verify.Suspect[event.ArticleRef], error) {
	for start := ""; ; {
		sizes, next, err := correctionsAfter(ctx, s.db.Read, article.ID, start)
		if len(sizes) > 0 && err == nil {
			return s.unlessShortTail(ctx, article, start, sizes)
		}
		if next == "" || err != nil {
			return nil, err
		}
		start = next
	}
}

// unlessShortTail passes over a tail that is due to be cut, and that the next writers will get to.
func (s *Service) unlessShortTail(ctx context.Context, article event.ArticleRef, start string, sizes map[string]int) ([]verify.Suspect[event.ArticleRef], error) {
	isBlock, badBlock := blocksAfter(s.db.Read, article.ID, start).Exist(ctx)
	beyond, badBeyond := pathsAfter(ctx, s.db.Read, article.ID, start, longTail, 1)
	if err := cmp.Or(badBlock, badBeyond); err != nil || !isBlock && len(beyond) == 0 {
		return nil, err
	}
	return []verify.Suspect[event.ArticleRef]{verify.Differs(article, graph.ArticleID(article), fmt.Sprintf("other blocks than %v", sizes), "those")}, nil
}

// repairBlocks locks the thread for one block at a time, and only for one that looks wrong.
func (s *Service) repairBlocks(ctx context.Context, article event.ArticleRef) error {
	for start := ""; ; {
		sizes, next, err := correctionsAfter(ctx, s.db.Read, article.ID, start)
		if len(sizes) > 0 && err == nil {
			_, err = writeThread(ctx, s, article, func(tx *transaction, _ *commentdb.Thread) (_ struct{}, err error) {
				if sizes, next, err = correctionsAfter(ctx, tx.DB, article.ID, start); err == nil {
					err = saveBlocks(ctx, tx, article.ID, sizes)
				}
				return struct{}{}, err
			})
		}
		if errors.Is(err, call.ErrNoArticle) {
			return nil // Its purge takes the blocks too.
		}
		if next == "" || err != nil {
			return err
		}
		start = next
	}
}
