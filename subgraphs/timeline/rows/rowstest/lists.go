package rowstest

import (
	"math"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"madang/internal/ids"
	"madang/subgraphs/timeline/rows"
)

func newestComeFirst(t *testing.T, l list) {
	require.Empty(t, l.all(t))
	e := l.aged(-time.Minute, 0, time.Hour, 50*day) // The first is from a clock that runs ahead.
	require.Greater(t, e[3].Article.ID, ids.ID(1<<60))
	l.add(t, e[2], e[0], e[3], e[1])
	require.Equal(t, e, l.all(t))
}

func rangeSelects(t *testing.T, l list) {
	e := l.aged(0, time.Second, 40*day, 41*day, 200*day)
	l.add(t, e...)
	id := func(i int) ids.ID { return e[i].Article.ID }
	for name, c := range map[string]struct {
		wanted rows.Range
		want   []rows.Entry
	}{
		"limit":                  {rows.Range{Limit: 3}, e[:3]},
		"limit of zero":          {rows.Range{}, nil},
		"before excludes":        {rows.Range{Before: id(1), Limit: 9}, e[2:]},
		"just before includes":   {rows.Range{Before: id(1) + 1, Limit: 9}, e[1:]},
		"since includes":         {rows.Range{Since: id(2), Limit: 9}, e[:3]},
		"just after excludes":    {rows.Range{Since: id(2) + 1, Limit: 9}, e[:2]},
		"both ends":              {rows.Range{Before: id(0), Since: id(3), Limit: 9}, e[1:4]},
		"limit keeps the newest": {rows.Range{Before: id(0), Since: id(4), Limit: 2}, e[1:3]},
		"ends meet":              {rows.Range{Before: id(2), Since: id(2), Limit: 9}, nil},
		"ends cross":             {rows.Range{Before: id(4), Since: id(0), Limit: 9}, nil},
		"widest":                 {rows.Range{Before: math.MaxInt64, Since: 1, Limit: 9}, e},
		"before everything":      {rows.Range{Before: 1, Limit: 9}, nil},
		"after everything":       {rows.Range{Since: math.MaxInt64, Limit: 9}, nil},
	} {
		require.Equal(t, c.want, l.read(t, c.wanted), name)
	}
}

func oneMillisecondHoldsSeveral(t *testing.T, l list) {
	e := []rows.Entry{l.entry(0, 1<<22-1), l.entry(0, 1<<12), l.entry(0, 1), l.entry(0, 0)}
	l.add(t, e...)
	l.requirePages(t, 1, e)
}

func pagesCrossEmptyStretches(t *testing.T, l list) {
	// The IDs on both sides of 31 midnights in a row, where a store is likely to divide its rows.
	var e []rows.Entry
	for days := range 31 {
		midnight := today.Sub(today.Truncate(day)) + time.Duration(days)*day
		e = append(e, l.entry(midnight, 0), l.entry(midnight, -1))
	}
	e = append(e, l.aged(150*day, 151*day, 360*day)...)
	l.add(t, e...)
	for _, size := range []int{1, 7, len(e), len(e) + 1} {
		l.requirePages(t, size, e)
	}
}

func repeatsChangeNothing(t *testing.T, l list) {
	e := l.aged(0, 100*day)
	l.add(t, e[0], e[0])
	l.add(t, e...)
	l.add(t, e...)
	require.Equal(t, e, l.all(t))
}

func ownersAreKeptApart(t *testing.T, one, other list) {
	ones, others := one.aged(0, 2*day), other.aged(day)
	one.add(t, ones...)
	other.add(t, others...)
	require.Equal(t, ones, one.all(t))
	require.Equal(t, others, other.all(t))
}
