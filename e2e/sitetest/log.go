package sitetest

import (
	"log/slog"
	"strings"
	"sync"
	"testing"

	"madang/internal/teststores"
)

// logBook keeps all that a site logs, down to the debug level.
type logBook struct {
	mu   sync.Mutex
	text strings.Builder
}

func (l *logBook) Write(line []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.text.Write(line)
}

func (l *logBook) logger(t testing.TB) *slog.Logger {
	everything := slog.NewTextHandler(l, &slog.HandlerOptions{Level: slog.LevelDebug})
	return slog.New(slog.NewMultiHandler(everything, teststores.Log(t).Handler()))
}

// Logged is all that the site has logged.
func (s *Site) Logged() string {
	s.log.mu.Lock()
	defer s.log.mu.Unlock()
	return s.log.text.String()
}
