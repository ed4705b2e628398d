package csvfiles

import (
	"math"
	"strconv"
	"strings"
	"time"

	"madang/internal/admin/archive"
)

// layouts all start with the year, since 01/02/2024 could be either of two days. Each takes fractions of a second.
var layouts = func() (all []string) {
	for _, date := range []string{"2006-1-2", "2006/1/2", "2006.1.2"} {
		all = append(all, date)
		for _, clock := range []string{" 15:4:5", "T15:4:5", " 15:4", "T15:4", " 3:4:5 PM", " 3:4 PM", " PM 3:4:5", " PM 3:4"} {
			for _, zone := range []string{"", "Z07:00", "Z0700", "Z07", " Z07:00", " Z0700", " Z07"} {
				all = append(all, date+clock+zone)
			}
		}
	}
	return all
}()

// spellings has what Korean spreadsheets write, and the names of UTC. Those of other zones are not unique.
var spellings = strings.NewReplacer("오전", "AM", "오후", "PM", " UTC", "Z", " GMT", "Z", "\u00a0", " ", "\u202f", " ")

func (r *record) time(column string) time.Time {
	value := r.value(column)
	if value == "" {
		return time.Time{}
	}
	if at, ok := fromSeconds(value); ok {
		return at
	}
	spelt := spellings.Replace(strings.ToUpper(value))
	for range layouts {
		if at, err := time.ParseInLocation(layouts[r.layout], spelt, r.zone); err == nil {
			return at
		}
		r.layout = (r.layout + 1) % len(layouts)
	}
	r.refuse("%s is %.40q, and must be a time such as 2024-12-31 23:59:00, or Unix seconds", column, value)
	return time.Time{}
}

// fromSeconds passes over the numbers that are more likely something else: a spreadsheet's count of days,
// 20241231, 20241231235900, and milliseconds.
func fromSeconds(value string) (time.Time, bool) {
	const elevenDigits = 1e10
	if strings.Trim(value, "0123456789") != "" && strings.Trim(value, "0123456789") != "." {
		return time.Time{}, false
	}
	seconds, err := strconv.ParseFloat(value, 64)
	if err != nil || seconds != 0 && seconds < float64(archive.EarliestTime.Unix()) || seconds >= elevenDigits {
		return time.Time{}, false
	}
	return time.UnixMilli(int64(math.Round(seconds * 1000))), true
}
