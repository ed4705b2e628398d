package account

import (
	"cmp"
	"context"

	"entgo.io/ent/dialect/sql"

	"madang/contract/call"
	"madang/contract/event"
	"madang/contract/viewer"
	"madang/ent/accountdb/user"
	"madang/graph"
	"madang/internal/batch"
	"madang/internal/text"
	"madang/subgraphs/account/handle"
)

// UserList is all users, the newest first.
var UserList = graph.ListByID("users")

// UserFilter narrows UserList. Its zero value lets everyone through.
type UserFilter struct {
	HandlePrefix string
	Role         viewer.Role
	Banned       *bool
}

// ListUsers reads a page of UserList, for staff.
func (s *Service) ListUsers(ctx context.Context, by viewer.Viewer, filter UserFilter, slice graph.Slice) ([]*event.User, error) {
	if err := cmp.Or(by.MustSignIn(), text.CheckCharacters("handlePrefix", filter.HandlePrefix), by.MayModerate()); err != nil {
		return nil, err
	}
	prefix, couldMatch := handle.KeyPrefix(filter.HandlePrefix)
	if !couldMatch {
		return nil, nil
	}
	query := s.db.Read.User.Query().Where(user.IDLT(slice.Before()))
	if prefix != "" {
		query.Where(user.HandleKeyHasPrefix(prefix))
	}
	if filter.Role != "" {
		query.Where(user.Role(string(filter.Role)))
	}
	switch {
	case filter.Banned == nil:
	case *filter.Banned:
		query.Where(s.isBanned())
	default:
		query.Where(user.Not(s.isBanned()))
	}
	rows, err := query.Order(user.ByID(sql.OrderDesc())).Limit(slice.Limit()).All(ctx)
	return batch.Map(rows, userOf), err
}

func (s *Service) countNewUsers(ctx context.Context, period call.Period) (int, error) {
	return s.db.Read.User.Query().Where(user.IDGTE(period.First), user.IDLT(period.End)).Count(ctx)
}
