package hot

import (
	"time"

	"madang/internal/clock"
	"madang/internal/ids"
)

const daysKept = 10

// day is a calendar day, as the range of the IDs made on it. An article's day is in its ID, so an
// event that overtakes the article's own, or comes after midnight, still finds the right list.
type day struct{ first, end ids.ID }

type calendar struct {
	zone *time.Location
	now  clock.Clock
}

// dayOn returns the day of t's date, moved by offset days.
func (c calendar) dayOn(t time.Time, offset int) day {
	year, month, date := t.Date()
	return day{first: c.midnight(year, month, date+offset), end: c.midnight(year, month, date+offset+1)}
}

func (c calendar) dayOf(article ids.ID) day { return c.dayOn(article.Time().In(c.zone), 0) }

func (c calendar) daysAgo(n int) day { return c.dayOn(c.now().In(c.zone), -n) }

func (c calendar) oldestKept() ids.ID { return c.daysAgo(daysKept - 1).first }

// daysFor returns the days that a query covers: today and yesterday if date is nil, and otherwise that date's
// day. A date in the future, or too old to be kept, has none.
func (c calendar) daysFor(date *time.Time) []day {
	if date == nil {
		return []day{c.daysAgo(0), c.daysAgo(1)}
	}
	// Compare dates and not IDs, because a date far from today is outside the range of IDs.
	year, month, today := c.now().In(c.zone).Date()
	if age := time.Date(year, month, today, 0, 0, 0, 0, time.UTC).Sub(*date); age < 0 || age >= daysKept*24*time.Hour {
		return nil
	}
	return []day{c.dayOn(*date, 0)}
}

func (c calendar) midnight(year int, month time.Month, date int) ids.ID {
	return ids.FirstAt(clock.Midnight(c.zone, year, month, date))
}
