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
)

// The overview reads one row for each day, and so costs the same on any site. A worker counts each day again and
// again, so those rows need no events, no repair and no place in an archive.

const (
	overviewDays  = 90
	todayInterval = 10 * time.Second
	pastInterval  = time.Hour
	// restFactor has a day that is slow to count wait this many times as long before its next turn.
	restFactor = 100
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
		began, interval := time.Now(), pastInterval
		if s.now().Before(d.end) {
			interval = todayInterval
		}
		if err := s.count(ctx, d); err != nil {
			return false, err
		}
		s.recountAt[d.date()] = s.now().Add(max(interval, restFactor*time.Since(began)))
		return true, nil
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
