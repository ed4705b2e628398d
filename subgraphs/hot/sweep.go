package hot

import (
	"context"

	"madang/ent/hotdb/tally"
)

const sweepBatch = 1000

// sweep deletes a batch of the rows of days that are no longer kept. Their keys in Redis expire by themselves.
func (s *Service) sweep(ctx context.Context) (more bool, err error) {
	tallies := s.db.Autocommit.Tally
	old, err := tallies.Query().Where(tally.IDLT(s.calendar.oldestKept())).Limit(sweepBatch).IDs(ctx)
	if len(old) == 0 || err != nil {
		return false, err
	}
	_, err = tallies.Delete().Where(tally.IDIn(old...)).Exec(ctx)
	return true, err
}
