package account

import (
	"context"
	"slices"

	"madang/contract/walk"
	"madang/ent/accountdb"
	"madang/ent/accountdb/email"
	"madang/graph"
	"madang/internal/admin/verify"
	"madang/internal/batch"
	"madang/internal/host"
	"madang/internal/ids"
	"madang/internal/store"
	"madang/internal/store/sqldb"
)

// emailKeyCheck compares the key by which an address is found with that address. Its values say only
// whether they differ, because a report is printed and logged.
func (s *Service) emailKeyCheck(h *host.Host) verify.Runner {
	return verify.Table[ids.ID, int]{
		What: "wrong keys of addresses", Stage: verify.Owned, Walk: walk.Users(h.Peers), ID: graph.UserID,
		Want:  func(_ context.Context, users []ids.ID) ([]int, error) { return make([]int, len(users)), nil },
		Have:  s.wrongEmailKeys,
		Store: s.repairEmailKeys,
	}.Check()
}

func hasRightKey(row *accountdb.Email) bool { return row.AddressKey == EmailKey(row.Address) }

func (s *Service) wrongEmailKeys(ctx context.Context, users []ids.ID) ([]int, error) {
	rows, err := s.db.Read.Email.Query().Where(email.IDIn(users...)).All(ctx)
	return verify.Values(users, slices.DeleteFunc(rows, hasRightKey), func(row *accountdb.Email) (ids.ID, int) { return row.ID, 1 }), err
}

func (s *Service) repairEmailKeys(ctx context.Context, changes []verify.Change[ids.ID, int]) error {
	users := batch.Map(changes, func(change verify.Change[ids.ID, int]) ids.ID { return change.Key })
	return store.Exec(ctx, s.db, func(tx *transaction) error {
		rows, err := tx.DB.Email.Query().Where(email.IDIn(users...), sqldb.ForUpdate).All(ctx)
		if err != nil {
			return err
		}
		for _, row := range rows {
			err := row.Update().SetAddressKey(EmailKey(row.Address)).Exec(ctx)
			if accountdb.IsConstraintError(err) { // Someone else has confirmed the address meanwhile.
				err = dropEmail(ctx, tx, row.ID)
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
}
