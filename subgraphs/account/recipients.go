package account

import (
	"cmp"
	"context"

	"madang/contract/call"
	"madang/ent/accountdb"
	"madang/ent/accountdb/user"
	"madang/internal/batch"
	"madang/internal/ids"
	"madang/subgraphs/account/handle"
)

func (s *Service) loadRecipients(ctx context.Context, users []ids.ID) (call.Recipients, error) {
	current, badChoices := s.currentChoices(ctx)
	addresses, badAddresses := s.loadEmails(ctx, users)
	rows, badUsers := s.db.Read.User.Query().Where(user.IDIn(users...)).Select(user.FieldLanguage).All(ctx)
	if err := cmp.Or(badChoices, badAddresses, badUsers); err != nil {
		return call.Recipients{}, err
	}
	each := batch.Align(users, rows, func(row *accountdb.User) (ids.ID, call.Recipient) {
		return row.ID, call.Recipient{Language: string(current.mailLanguage(row.Language))}
	})
	for i, address := range addresses {
		if address == nil || each[i] == nil {
			each[i] = nil
		} else {
			each[i].Email = *address
		}
	}
	return call.Recipients{Site: cmp.Or(current.Name, s.defaultName), Each: each}, nil
}

func (s *Service) findHandles(ctx context.Context, typed []string) ([]ids.ID, error) {
	keys := batch.Map(typed, func(typed string) string {
		name, _ := handle.Parse(typed) // What is no handle has an empty key, which nobody has.
		return name.Key
	})
	rows, err := s.db.Read.User.Query().Where(user.HandleKeyIn(keys...)).Select(user.FieldHandleKey).All(ctx)
	holders := make(map[string]ids.ID, len(rows))
	for _, row := range rows {
		holders[row.HandleKey] = row.ID
	}
	return batch.Map(keys, func(key string) ids.ID { return holders[key] }), err
}
