// Package clock lets tests decide what time the site thinks it is. Timeouts and pauses use real
// time regardless.
package clock

import (
	"sync/atomic"
	"time"
)

// Clock tells the time.
type Clock func() time.Time

// System is the real clock, in UTC.
func System() time.Time { return time.Now().UTC() }

// Manual stands still until it is moved.
type Manual struct{ millis atomic.Int64 }

// NewManual starts a clock at t.
func NewManual(t time.Time) *Manual {
	m := &Manual{}
	m.Set(t)
	return m
}

// Now is the Clock.
func (m *Manual) Now() time.Time { return time.UnixMilli(m.millis.Load()).UTC() }

// Set moves the clock to t.
func (m *Manual) Set(t time.Time) { m.millis.Store(t.UnixMilli()) }

// Advance moves the clock by d.
func (m *Manual) Advance(d time.Duration) { m.millis.Add(d.Milliseconds()) }

// Midnight is when a calendar day begins in a zone. As in time.Date, the day may lie outside its month.
func Midnight(zone *time.Location, year int, month time.Month, day int) time.Time {
	start := time.Date(year, month, day, 0, 0, 0, 0, zone)
	// Where summer time skips midnight, as in Santiago, Go may answer with the evening before.
	if start.Hour() > 12 {
		_, start = start.ZoneBounds()
	}
	return start
}
