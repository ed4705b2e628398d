package account

import (
	"context"

	"madang/ent/accountdb/user"
	"madang/event"
	"madang/graph"
	"madang/graph/walk"
	"madang/internal/audit"
	"madang/internal/host"
	"madang/internal/ids"
)

func (s *Service) declareChecks(h *host.Host) {
	event.ScanUsers.Serve(h.Calls, s.scanUsers)
	h.Audit(audit.Part[ids.ID, event.User]{What: "cached profile", Part: s.profiles, Walk: walk.Users(h.Peers), ID: graph.UserID}.Check())
}

func (s *Service) scanUsers(ctx context.Context, scan event.Scan) ([]ids.ID, error) {
	return s.db.Read.User.Query().Where(user.IDGT(scan.After)).Order(user.ByID()).Limit(scan.Limit).IDs(ctx)
}
