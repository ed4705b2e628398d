package account

import (
	"context"
	"errors"

	"madang/ent/accountdb"
	"madang/ent/accountdb/email"
	"madang/internal/admin/archive"
	"madang/internal/ids"
	"madang/internal/mail"
)

// EmailRecord is a confirmed address in an archive. Links and letters are in none: they last a day at
// most, and a restored link could be one that has been used since.
type EmailRecord struct {
	User    ids.ID `json:"user"`
	Address string `json:"address"`
}

// RecordType implements archive.Record.
func (*EmailRecord) RecordType() string { return "email" }

// RowID implements archive.Record.
func (r *EmailRecord) RowID() ids.ID { return r.User }

// exportEmails leaves out an address that moves to a later user while it runs, as the import would refuse
// to find it twice. It remembers each address to that end.
func exportEmails(ctx context.Context, db *accountdb.Client, to *archive.Writer) error {
	written := map[ids.ID]bool{}
	return archive.Each(func(after *accountdb.Email) ([]*accountdb.Email, error) {
		return db.Email.Query().Where(email.IDGT(after.ID), email.IDLTE(to.LastID)).Order(email.ByID()).Limit(archive.PageSize).All(ctx)
	}, func(row *accountdb.Email) error {
		hash := shortHash(row.AddressKey)
		if written[hash] {
			return nil
		}
		written[hash] = true
		return to.Write(&EmailRecord{User: row.ID, Address: row.Address})
	})
}

func (r *EmailRecord) addTo(emails *archive.Table) error {
	address, err := mail.ParseAddress(r.Address)
	if err != nil {
		return errors.New("address must be a mail address, such as name@example.com")
	}
	emails.Add(archive.Row{email.FieldID: r.User, email.FieldAddress: address, email.FieldAddressKey: EmailKey(address)})
	return nil
}
