package main

import (
	"encoding/json"
	"fmt"
	"os"
)

const rowFormat = "%-27s %9s  %-7s %-7s %s\n"

// report prints each figure as soon as it is known, and keeps the JSON file as current.
type report struct {
	file string
	// values has nil for a figure that failed.
	values map[string]*float64
	failed []string
}

func newReport(file string) *report {
	fmt.Printf(rowFormat, "name", "figure", "target", "", "from")
	return &report{file: file, values: map[string]*float64{}}
}

func (r *report) add(figures []figure, readings []reading, failure error) error {
	for i, f := range figures {
		if failure != nil {
			r.values[f.name], r.failed = nil, append(r.failed, f.name)
			fmt.Printf(rowFormat, f.name, "-", "", "FAILED", failure)
			continue
		}
		r.values[f.name] = &readings[i].value
		target, verdict := f.judge(readings[i].value)
		fmt.Printf(rowFormat, f.name, fmt.Sprintf("%.2f", readings[i].value), target, verdict, readings[i].detail)
	}
	if r.file == "" {
		return nil
	}
	encoded, err := json.MarshalIndent(r.values, "", "  ")
	if err != nil {
		return err
	}
	return os.WriteFile(r.file, append(encoded, '\n'), 0o644)
}

func (f figure) judge(value float64) (target, verdict string) {
	verdicts := map[bool]string{true: "met", false: "missed"}
	switch {
	case f.atLeast > 0:
		return fmt.Sprint("≥ ", f.atLeast), verdicts[value >= f.atLeast]
	case f.atMost > 0:
		return fmt.Sprint("≤ ", f.atMost), verdicts[value <= f.atMost]
	}
	return "", ""
}
