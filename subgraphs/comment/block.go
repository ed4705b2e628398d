package comment

import (
	"context"
	"maps"
	"slices"

	"entgo.io/ent/dialect"
	"entgo.io/ent/dialect/sql"

	"madang/ent/commentdb"
	"madang/ent/commentdb/block"
	"madang/ent/commentdb/comment"
	"madang/internal/ids"
)

// Blocks make a deep page of a long thread cheap. With OFFSET alone, the database steps over every earlier row.
// So a long thread is cut into blocks, each of which counts its rows, and a query skips whole blocks by their
// counts. A reply can land anywhere, so a block that has doubled is cut in two.
//
// The rows after the last block, the tail, have no count. Blocks only save time: a thread without any, such
// as a short one, is all tail, and its pages are as right.

const (
	blockSize = 2000
	// tailInterval is how many changes of a thread pass between two looks at its tail.
	tailInterval = blockSize / 4
	// blocksPerQuery is below the 10,000 rows that Vitess lets one statement read.
	blocksPerQuery = 5000
)

// mark is a place between two blocks.
type mark struct {
	// path is empty at the start of the thread.
	path string
	// rows is how many there are up to path.
	rows int
}

// skipBlocks goes to the end of the last block for which isBefore holds.
func skipBlocks(ctx context.Context, db *commentdb.Client, article ids.ID, isBefore func(end mark) bool) (at mark, err error) {
	for {
		var blocks []struct {
			LastPath string `sql:"last_path"`
			Size     int    `sql:"size"`
		}
		err := blocksAfter(db, article, at.path).Limit(blocksPerQuery).Select(block.FieldLastPath, block.FieldSize).Scan(ctx, &blocks)
		for _, b := range blocks {
			end := mark{b.LastPath, at.rows + b.Size}
			if !isBefore(end) {
				return at, nil
			}
			at = end
		}
		if len(blocks) < blocksPerQuery {
			return at, err
		}
	}
}

// pathsAt lists the paths from an offset into the thread.
func pathsAt(ctx context.Context, db *commentdb.Client, article ids.ID, offset, limit int) (_ []string, err error) {
	var from mark
	if offset > blockSize {
		if from, err = skipBlocks(ctx, db, article, func(end mark) bool { return end.rows <= offset }); err != nil {
			return nil, err
		}
	}
	return pathsAfter(ctx, db, article, from.path, offset-from.rows, limit)
}

// offsetOf counts the rows before a path.
func offsetOf(ctx context.Context, db *commentdb.Client, article ids.ID, path string) (int, error) {
	from, err := skipBlocks(ctx, db, article, func(end mark) bool { return end.path < path })
	if err != nil {
		return 0, err
	}
	rest, err := shownIn(db, article).Where(comment.PathGT(from.path), comment.PathLT(path)).Count(ctx)
	return from.rows + rest, err
}

// countInBlock must follow each row that a locked thread begins or ceases to show.
func countInBlock(ctx context.Context, tx *transaction, t *commentdb.Thread, path string, by int) error {
	holder, err := tx.DB.Block.Query().Where(block.ArticleID(t.ID), block.LastPathGTE(path)).Order(block.ByLastPath()).First(ctx)
	if commentdb.IsNotFound(err) {
		if (t.Version+1)%tailInterval != 0 {
			return nil
		}
		return recut(ctx, tx, t.ID, path)
	} else if err != nil {
		return err
	}
	if holder.Size+by >= 2*blockSize {
		return recut(ctx, tx, t.ID, path)
	}
	return tx.DB.Block.Update().Where(block.ArticleID(t.ID), block.ID(holder.ID)).AddSize(by).Exec(ctx)
}

// recut corrects the block that holds a path, or the tail.
func recut(ctx context.Context, tx *transaction, article ids.ID, path string) error {
	var start string
	before, err := tx.DB.Block.Query().Where(block.ArticleID(article), block.LastPathLT(path)).Order(block.ByLastPath(sql.OrderDesc())).First(ctx)
	if before != nil {
		start = before.LastPath
	} else if !commentdb.IsNotFound(err) {
		return err
	}
	corrections, _, err := correctionsAfter(ctx, tx.DB, article, start)
	if err != nil {
		return err
	}
	return saveBlocks(ctx, tx, article, corrections)
}

// correctionsAfter is the one definition of blocks. It looks at the block that starts after a path, or the tail,
// and returns the sizes that must change, by each block's last path. next is where the following block then
// starts, or empty if the rest is a short tail.
func correctionsAfter(ctx context.Context, db *commentdb.Client, article ids.ID, start string) (sizes map[string]int, next string, err error) {
	stored, err := blocksAfter(db, article, start).First(ctx)
	if commentdb.MaskNotFound(err) != nil {
		return nil, "", err
	}
	sizes = map[string]int{}
	if stored != nil {
		size, err := shownIn(db, article).Where(comment.PathGT(start), comment.PathLTE(stored.LastPath)).Count(ctx)
		if size < 2*blockSize || err != nil {
			if size != stored.Size {
				sizes[stored.LastPath] = size
			}
			return sizes, stored.LastPath, err
		}
		sizes[stored.LastPath] = size - blockSize
	} else if long, err := pathsAfter(ctx, db, article, start, 2*blockSize, 1); len(long) == 0 || err != nil {
		return nil, "", err
	}
	cut, err := pathsAfter(ctx, db, article, start, blockSize-1, 1)
	if len(cut) == 0 || err != nil {
		return nil, "", err
	}
	sizes[cut[0]] = blockSize
	return sizes, cut[0], nil
}

func saveBlocks(ctx context.Context, tx *transaction, article ids.ID, sizes map[string]int) error {
	if len(sizes) == 0 {
		return nil
	}
	paths := slices.Sorted(maps.Keys(sizes))
	return tx.DB.Block.MapCreateBulk(paths, func(row *commentdb.BlockCreate, i int) {
		row.SetID(tx.NewID()).SetArticleID(article).SetLastPath(paths[i]).SetSize(sizes[paths[i]])
	}).OnConflictColumns(block.FieldArticleID, block.FieldLastPath).UpdateSize().Exec(ctx)
}

func blocksAfter(db *commentdb.Client, article ids.ID, path string) *commentdb.BlockQuery {
	return db.Block.Query().Where(block.ArticleID(article), block.LastPathGT(path)).Order(block.ByLastPath())
}

func pathsAfter(ctx context.Context, db *commentdb.Client, article ids.ID, path string, offset, limit int) ([]string, error) {
	return shownIn(db, article).Where(comment.PathGT(path)).Order(comment.ByPath(), byShownPaths).
		Offset(offset).Limit(limit).Select(comment.FieldPath).Strings(ctx)
}

// byShownPaths names the index. For a thread that is most of its table, MySQL would read another from its very start.
// It must be the query's last step, as ent cannot name a column afterwards.
func byShownPaths(query *sql.Selector) {
	if query.Dialect() == dialect.MySQL {
		query.FromExpr(sql.Raw("`comments` FORCE INDEX (`comment_article_id_absent_path`)"))
	}
}
