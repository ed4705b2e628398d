package main

import (
	"fmt"
	"os"

	"golang.org/x/term"

	"madang/internal/archive"
)

// standardStream is the file name that stands for standard input or output.
const standardStream = "-"

// showRecords keeps a count on the terminal's last line, and prints nothing to a file or a pipe.
func showRecords(verb string) (progress archive.Progress, done func()) {
	status := &statusLine{enabled: term.IsTerminal(int(os.Stderr.Fd()))}
	return func(records int64) { status.show(fmt.Sprintf("%s %d records", verb, records)) }, status.clear
}
