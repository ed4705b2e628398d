package main

import (
	"fmt"
	"os"
	"strings"
	"time"

	"golang.org/x/term"
)

// statusLine is the last line of a terminal, which each status overwrites.
type statusLine struct {
	enabled      bool
	began, shown time.Time
}

const (
	eraseLine      = "\r\x1b[K"
	statusInterval = 200 * time.Millisecond
	barWidth       = 30
)

func newStatusLine() *statusLine {
	return &statusLine{enabled: term.IsTerminal(int(os.Stderr.Fd())), began: time.Now()}
}

func (l *statusLine) isDue() bool { return l.enabled && time.Since(l.shown) > statusInterval }

func (l *statusLine) show(status string) {
	if l.isDue() {
		l.shown = time.Now()
		fmt.Fprint(os.Stderr, eraseLine, status)
	}
}

func (l *statusLine) clear() {
	if !l.shown.IsZero() {
		l.shown = time.Time{}
		fmt.Fprint(os.Stderr, eraseLine)
	}
}

// step shows the progress of one step, which takes the whole work from one share to another.
func (l *statusLine) step(name string, from, to float64) func(done float64) {
	return func(done float64) {
		if l.isDue() {
			l.show(progressBar(name, from+min(done, 1)*(to-from), time.Since(l.began)))
		}
	}
}

// progressBar guesses the time left only once there is enough to go by.
func progressBar(step string, done float64, took time.Duration) string {
	filled := int(done * barWidth)
	bar := fmt.Sprintf("[%s%s] %2d%%  %s", strings.Repeat("#", filled), strings.Repeat("-", barWidth-filled), int(done*100), step)
	if done < 0.01 || took < time.Second {
		return bar
	}
	left := time.Duration(float64(took) * (1 - done) / done)
	return fmt.Sprintf("%s, about %s left", bar, max(left, time.Second).Round(time.Second))
}
