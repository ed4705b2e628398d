package moderation

import (
	"cmp"
	"context"
	"slices"

	"entgo.io/ent/dialect/sql"

	"madang/contract/event"
	"madang/contract/viewer"
	"madang/ent/moderationdb"
	"madang/ent/moderationdb/action"
	"madang/ent/moderationdb/subject"
	"madang/graph"
	"madang/internal/batch"
	"madang/internal/ids"
)

// LogList is the log by cursor.
var LogList = graph.List{Name: "log", IsPosition: func(text string) bool {
	var origin, id ids.ID
	return ids.Split(text, &origin, &id)
}}

// PositionOf is where an action stands in the log.
func PositionOf(row *Action) string { return ids.Join(row.Origin, row.ID) }

// Log reads the log from a cursor on: all of it, or what concerns one user.
func (s *Service) Log(ctx context.Context, by viewer.Viewer, user *ids.ID, slice graph.Slice) ([]*Action, error) {
	if err := by.MustBeStaff(); err != nil {
		return nil, err
	}
	origin, id := ids.Max, ids.Max
	if slice.After != "" {
		ids.Split(slice.After, &origin, &id)
	}
	query := s.db.Read.Action.Query().Where(action.OriginLTE(origin), action.Or(action.OriginLT(origin), action.IDLT(id))).
		Order(action.ByOrigin(sql.OrderDesc()), action.ByID(sql.OrderDesc())).Limit(slice.Limit())
	if user == nil {
		return query.All(ctx)
	}
	keys, err := s.db.Read.Subject.Query().Where(subject.IDGT(user.String()), subject.IDLT(ids.Join(*user, origin, id))).
		Order(subject.ByID(sql.OrderDesc())).Limit(slice.Limit()).IDs(ctx)
	if len(keys) == 0 || err != nil {
		return nil, err
	}
	return query.Where(action.IDIn(batch.Map(keys, func(key string) (id ids.ID) {
		ids.Split(key, new(ids.ID), new(ids.ID), &id)
		return id
	})...)).All(ctx)
}

// Find returns one action, or nil.
func (s *Service) Find(ctx context.Context, by viewer.Viewer, id ids.ID) (*Action, error) {
	if err := by.MustBeStaff(); err != nil {
		return nil, err
	}
	row, err := s.db.Read.Action.Get(ctx, id)
	return row, moderationdb.MaskNotFound(err)
}

// HiddenReasons says why posts are hidden, to their authors and staff. The newest action that gave a reason speaks.
func (s *Service) HiddenReasons(ctx context.Context, by viewer.Viewer, posts []event.PostRef) (map[event.PostRef]string, error) {
	if by.IsGuest() {
		return nil, nil
	}
	seen, err := s.seen(ctx, by, batch.Distinct(posts))
	var origins []ids.ID
	for _, post := range seen {
		origins = append(origins, post.Marks.InForce()...)
	}
	if len(origins) == 0 || err != nil {
		return nil, err
	}
	rows, err := s.db.Read.Action.Query().Where(action.OriginIn(batch.Distinct(origins)...), action.ReasonNEQ("")).
		Order(action.ByOrigin(sql.OrderDesc())).Select(action.FieldOrigin, action.FieldReason).All(ctx)
	reasons := map[event.PostRef]string{}
	for _, post := range seen {
		for _, row := range rows {
			if slices.Contains(post.Marks.InForce(), row.Origin) {
				reasons[post.Post] = cmp.Or(reasons[post.Post], row.Reason)
			}
		}
	}
	return reasons, err
}
