package article

import (
	"context"
	"fmt"

	"madang/ent/articledb"
	"madang/ent/articledb/oldaddress"
	"madang/internal/admin/archive"
	"madang/internal/ids"
	"madang/subgraphs/article/oldurl"
)

// OldAddressRecord is, in an archive, an address that an article had on another forum.
type OldAddressRecord struct {
	ID      ids.ID `json:"id"`
	Article ids.ID `json:"article"`
	Board   ids.ID `json:"board"`
	Address string `json:"address"`
}

// RecordType implements archive.Record.
func (*OldAddressRecord) RecordType() string { return "oldAddress" }

// RowID implements archive.Record.
func (r *OldAddressRecord) RowID() ids.ID { return r.ID }

func exportOldAddresses(ctx context.Context, db *articledb.Client, to *archive.Writer) error {
	return archive.Each(func(after *articledb.OldAddress) ([]*articledb.OldAddress, error) {
		return db.OldAddress.Query().Where(oldaddress.IDGT(after.ID)).Order(oldaddress.ByID()).Limit(archive.PageSize).All(ctx)
	}, func(row *articledb.OldAddress) error {
		return to.Write(&OldAddressRecord{ID: row.ID, Article: row.ArticleID, Board: row.BoardID, Address: row.Address})
	})
}

func (i importer) addOldAddress(r *OldAddressRecord) error {
	address, err := oldurl.ParseExact(r.Address)
	if err == nil {
		err = i.addressForms.Add(address)
	}
	if err != nil {
		return fmt.Errorf("address cannot be used, as %w", err)
	}
	i.oldAddresses.Add(archive.Row{
		oldaddress.FieldID: r.ID, oldaddress.FieldArticleID: r.Article, oldaddress.FieldBoardID: r.Board,
		oldaddress.FieldAddress: address.String(), oldaddress.FieldParameters: address.Form(),
	})
	return nil
}
