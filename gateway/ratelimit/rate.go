package ratelimit

import (
	"errors"
	"strconv"
	"strings"
	"time"
)

const (
	maxCount  = 1_000_000_000
	maxPeriod = 24 * time.Hour
)

var errBadRate = errors.New("a rate must be a count of 1 to 1000000000, a slash and a period of 1s to 24h, such as 10/1m")

// Rate allows Count at once, and gives that allowance back evenly over Period.
type Rate struct {
	Count  int
	Period time.Duration
}

// UnmarshalText reads a rate such as 10/1m.
func (r *Rate) UnmarshalText(text []byte) error {
	count, period, _ := strings.Cut(string(text), "/")
	var badCount, badPeriod error
	r.Count, badCount = strconv.Atoi(count)
	r.Period, badPeriod = time.ParseDuration(period)
	if badCount != nil || badPeriod != nil {
		return errBadRate
	}
	return r.Check()
}

// Check refuses a rate that is out of range.
func (r Rate) Check() error {
	if r.Count < 1 || r.Count > maxCount || r.Period < time.Second || r.Period > maxPeriod {
		return errBadRate
	}
	return nil
}

// microsFor is how long an amount takes to come back. More than Count takes the whole allowance,
// or no wait would ever be long enough.
func (r Rate) microsFor(amount int) int64 {
	return max(1, int64(float64(r.Period.Microseconds())*float64(min(amount, r.Count))/float64(r.Count)))
}
