package main

import (
	"fmt"
	"slices"

	"madang/bench/load"
)

// rounds is how many values a figure is the median of.
const rounds = 3

// side takes one value for one half of a ratio.
type side func() (float64, error)

// comparison has each side's value in each round.
type comparison struct{ over, under []float64 }

// compare lets the sides take turns, so that a drift of the machine hits both. In each round, a side's
// value is the median of its turns. A first round warms up, and does not count.
func compare(turns int, over, under side) (c comparison, err error) {
	sides := [2]side{over, under}
	for round := range 1 + rounds {
		var values [2][]float64
		for turn := range turns {
			first := (round + turn) % 2
			for _, i := range []int{first, 1 - first} {
				value, err := sides[i]()
				if err != nil {
					return c, err
				}
				values[i] = append(values[i], value)
			}
		}
		if round > 0 {
			c.add(load.Median(values[0]), load.Median(values[1]))
		}
	}
	return c, nil
}

func (c *comparison) add(over, under float64) {
	c.over, c.under = append(c.over, over), append(c.under, under)
}

// reading is the median of the rounds' ratios.
func (c comparison) reading(unit string) reading {
	ratios := make([]float64, len(c.over))
	for i := range ratios {
		ratios[i] = c.over[i] / c.under[i]
	}
	return reading{load.Median(ratios), fmt.Sprintf("%.2f over %.2f %s; rounds from %.2f to %.2f",
		load.Median(c.over), load.Median(c.under), unit, slices.Min(ratios), slices.Max(ratios))}
}

// ratio is compare, for a measurement with one figure.
func ratio(unit string, turns int, over, under side) ([]reading, error) {
	c, err := compare(turns, over, under)
	if err != nil {
		return nil, err
	}
	return []reading{c.reading(unit)}, nil
}

// repeat takes values for a figure that has no baseline.
func repeat(times int, take side) (values []float64, err error) {
	values = make([]float64, times)
	for i := 0; i < times && err == nil; i++ {
		values[i], err = take()
	}
	return values, err
}
