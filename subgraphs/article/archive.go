package article

import (
	"cmp"
	"context"
	"errors"

	"entgo.io/ent/dialect"
	"entgo.io/ent/dialect/sql"

	"madang/ent/articledb"
	"madang/ent/articledb/article"
	"madang/ent/articledb/board"
	"madang/ent/articledb/oldaddress"
	"madang/ent/articledb/revision"
	"madang/internal/admin/archive"
	"madang/internal/ids"
	"madang/internal/store/sqldb"
	"madang/subgraphs/article/oldurl"
)

// Archive is this subgraph's part of an archive.
var Archive = archive.Part{
	Records: []archive.Record{&BoardRecord{}, &Record{}, &RevisionRecord{}, &OldAddressRecord{}},
	Tables:  []string{board.Table, article.Table, revision.Table, oldaddress.Table},
	Owns:    map[string][]string{"board": {board.Table}, "article": {article.Table}},
	References: map[string]archive.References{
		article.Table:    {article.FieldAuthorID: "user", article.FieldBoardID: "board", article.FieldMovedTo: "board"},
		revision.Table:   {revision.FieldArticleID: "article"},
		oldaddress.Table: {oldaddress.FieldArticleID: "article"},
	},
	IsUnused: hasOnlyFirstBoard,
	Export:   exportRecords,
	Import:   importRecords,
}

func hasOnlyFirstBoard(ctx context.Context, driver dialect.Driver) (bool, error) {
	db := articledb.Connect(driver)
	others, badBoards := db.Board.Query().Where(board.SlugNEQ("general")).Exist(ctx)
	posted, badArticles := db.Article.Query().Exist(ctx)
	return !others && !posted, cmp.Or(badBoards, badArticles)
}

func exportRecords(ctx context.Context, driver dialect.Driver, to *archive.Writer) error {
	db := articledb.Connect(driver)
	err := archive.Each(func(after *articledb.Board) ([]*articledb.Board, error) {
		return db.Board.Query().Where(board.IDGT(after.ID), board.IDLTE(to.LastID)).Order(board.ByID()).Limit(archive.PageSize).All(ctx)
	}, func(row *articledb.Board) error {
		return to.Write(boardRecordOf(row))
	})
	if err != nil {
		return err
	}
	long := sqldb.LongColumn[*articledb.Article]{
		Names: []string{article.FieldBody, article.FieldAttachments},
		ID:    func(row *articledb.Article) ids.ID { return row.ID },
		Reread: func(ctx context.Context, articles []ids.ID) ([]*articledb.Article, error) {
			return db.Article.Query().Where(article.IDIn(articles...)).All(ctx)
		},
	}
	err = archive.EachLong(ctx, long, func(after *articledb.Article, short func(*sql.Selector)) ([]*articledb.Article, error) {
		return db.Article.Query().Where(article.IDGT(after.ID), article.IDLTE(to.LastID), short).Order(article.ByID()).Limit(archive.PageSize).All(ctx)
	}, func(row *articledb.Article) error {
		return to.Write(recordOf(row, to.LastID))
	})
	if err != nil {
		return err
	}
	if err := exportOldAddresses(ctx, db, to); err != nil {
		return err
	}
	return exportRevisions(ctx, db, to)
}

type importer struct {
	boards, articles, revisions *archive.Table
	oldAddresses                *archive.Table
	knownBoards                 map[ids.ID]bool
	addressForms                oldurl.Forms
}

func importRecords(_ context.Context, into *archive.Target) (archive.Loader, error) {
	i := importer{
		boards:       into.Table(board.Table),
		articles:     into.Table(article.Table),
		revisions:    into.Table(revision.Table),
		oldAddresses: into.Table(oldaddress.Table),
		knownBoards:  map[ids.ID]bool{},
		addressForms: oldurl.Forms{},
	}
	return archive.Loader{Load: func(record archive.Record) error {
		switch r := record.(type) {
		case *BoardRecord:
			return i.addBoard(r)
		case *Record:
			return i.addArticle(r)
		case *RevisionRecord:
			return i.addRevision(r)
		case *OldAddressRecord:
			return i.addOldAddress(r)
		}
		return nil
	}}, nil
}

func (i importer) addBoard(r *BoardRecord) error {
	row, err := r.row()
	if err != nil {
		return err
	}
	i.boards.Add(row)
	i.knownBoards[r.ID] = true
	return nil
}

func (i importer) addArticle(r *Record) error {
	if !i.knownBoards[r.Board] {
		return errors.New("board names none of the boards before it")
	}
	if r.MovedTo != 0 && (r.MovedTo == r.Board || !i.knownBoards[r.MovedTo]) {
		return errors.New("movedTo names none of the other boards before it")
	}
	row, err := r.row()
	if err != nil {
		return err
	}
	i.articles.Add(row)
	return nil
}
