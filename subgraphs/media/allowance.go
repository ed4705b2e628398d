package media

import (
	"context"
	"time"

	"madang/ent/mediadb"
	"madang/ent/mediadb/image"
	"madang/internal/batch"
	"madang/internal/fault"
	"madang/internal/ids"
)

// allowancePeriod must not be longer than keepUnused, or an image could be erased while it still counts.
const allowancePeriod = 24 * time.Hour

// checkAllowance refuses a member whose last 24 hours of uploads leave no room for so many bytes more. It adds
// up their rows, so it holds across restarts and copies of the service. The rate of uploads bounds how many.
func (s *Service) checkAllowance(ctx context.Context, member ids.ID, more int) error {
	if s.allowance == 0 {
		return nil
	}
	start := s.now().Add(-allowancePeriod)
	recent, err := s.db.Read.Image.Query().Where(image.UploaderID(member), image.IDGTE(ids.FirstAt(start))).
		Order(image.ByID()).Select(image.FieldBytes).All(ctx)
	if err != nil {
		return err
	}
	excess := batch.Sum(recent, func(row *mediadb.Image) int { return row.Bytes }) + more - s.allowance
	if excess <= 0 {
		return nil
	}
	var wait time.Duration
	for i := 0; excess > 0; i++ {
		excess -= recent[i].Bytes
		wait = recent[i].ID.Time().Sub(start) + time.Millisecond
	}
	return fault.OverAllowance("--upload-mb-per-day", "you have uploaded as much as one day allows", wait)
}
