// Package release numbers Madang's releases, so that a process can tell an older one from its own.
package release

import (
	"fmt"
	"strconv"
	"strings"
)

// Number is this release's. The first change after a release raises it, or e2e/upgrade fails.
const Number = 2

const prefix = "release "

// Mark puts the release in front of a text that other processes read.
func Mark(text string) string { return fmt.Sprintf("%s%d: %s", prefix, Number, text) }

// Of returns the release that marked a text. The first release marked nothing.
func Of(text string) int {
	marked, isMarked := strings.CutPrefix(text, prefix)
	digits, _, _ := strings.Cut(marked, ":")
	number, err := strconv.Atoi(digits)
	if !isMarked || err != nil {
		return 1
	}
	return number
}
