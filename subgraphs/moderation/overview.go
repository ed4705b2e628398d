package moderation

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"madang/contract/call"
	"madang/contract/viewer"
	"madang/ent/moderationdb"
	"madang/ent/moderationdb/day"
	"madang/internal/batch"
	"madang/internal/clock"
	"madang/internal/ids"
	"madang/internal/worker"
)

// The overview reads one row for each day, and so costs the same on any site. A worker counts each day again and
// again, so those rows need no events, no repair and no place in an archive.

const (
	overviewDays  = 90
	todayInterval = 10 * time.Second
	pastInterval  = time.Hour
	// restFactor keeps counting to about a hundredth of the time, for today and for all other days together.
	restFactor  = 100
	longestRest = 12 * time.Hour
	// afterFailure lets the other days have their turns.
	afterFailure = time.Minute
)

// Day is one of the overview's. Counts is nil until it has been counted.
type Day struct {
	Start  time.Time
	Counts *moderationdb.Day
	end    time.Time
}

func (d Day) date() string { return d.Start.Format(time.DateOnly) }

// days has today last.
func (s *Service) days() (days []Day) {
	year, month, today := s.now().In(s.zone).Date()
	for date := today - overviewDays + 1; date <= today; date++ {
		days = append(days, Day{Start: clock.Midnight(s.zone, year, month, date), end: clock.Midnight(s.zone, year, month, date+1)})
	}
	return days
}

// Overview is the days, as they were last counted.
func (s *Service) Overview(ctx context.Context, by viewer.Viewer) ([]Day, error) {
	if err := by.MustBeStaff(); err != nil {
		return nil, err
	}
	days := s.days()
	rows, err := s.db.Read.Day.Query().Where(day.IDGTE(days[0].date())).All(ctx)
	for i, row := range batch.Align(batch.Map(days, Day.date), rows, func(row *moderationdb.Day) (string, moderationdb.Day) { return row.ID, *row }) {
		days[i].Counts = row
	}
	return days, err
}

// countDueDay counts the newest day that is due.
func (s *Service) countDueDay(ctx context.Context) (more bool, err error) {
	days := s.days()
	for _, d := range slices.Backward(days) {
		if s.now().Before(s.recountAt[d.date()]) {
			continue
		}
		began := time.Now()
		err := s.count(ctx, d)
		took := time.Since(began)
		rest := max(pastInterval, overviewDays*restFactor*took)
		if err != nil {
			rest = afterFailure
		} else if s.now().Before(d.end) {
			rest = max(todayInterval, restFactor*took)
		}
		s.recountAt[d.date()] = s.now().Add(min(rest, longestRest))
		return worker.Sleep(ctx, took), err // After a start, all days are due at once.
	}
	maps.DeleteFunc(s.recountAt, func(date string, _ time.Time) bool { return date < days[0].date() })
	_, err = s.db.Autocommit.Day.Delete().Where(day.IDLT(days[0].date())).Exec(ctx)
	return false, err
}

func (s *Service) count(ctx context.Context, d Day) error {
	period := call.Period{First: ids.FirstAt(d.Start), End: ids.FirstAt(d.end)}
	signUps, badUsers := call.CountNewUsers.Do(ctx, s.peers, period)
	articles, badArticles := call.CountNewArticles.Do(ctx, s.peers, period)
	comments, badComments := call.CountNewComments.Do(ctx, s.peers, period)
	// A quiet site should not write every few seconds.
	isSame, badRow := s.db.Read.Day.Query().Where(day.ID(d.date()), day.SignUps(signUps), day.Articles(articles), day.Comments(comments)).Exist(ctx)
	if err := cmp.Or(badUsers, badArticles, badComments, badRow); isSame || err != nil {
		return err
	}
	return s.db.Autocommit.Day.Create().SetID(d.date()).SetSignUps(signUps).SetArticles(articles).SetComments(comments).
		OnConflictColumns(day.FieldID).UpdateNewValues().Exec(ctx)
}
