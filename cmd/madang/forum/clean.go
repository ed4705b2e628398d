package forum

import (
	"strings"
	"time"

	"madang/cmd/madang/forum/markup"
	"madang/internal/admin/archive"
	"madang/internal/text"
)

// maxCount leaves room in the API's 32 bits for what is added later.
const maxCount = 1_000_000_000

// cleaner holds one row's values to Madang's limits, and reports each change.
type cleaner struct {
	*Forum
	Origin
}

func (c cleaner) note(finding Finding, format string, args ...any) {
	c.Report.Note(finding, c.Origin, format, args...)
}

func (c cleaner) text(s string) string {
	if strings.Contains(s, "\x00") {
		c.note(nullCharacter, "")
		return strings.ReplaceAll(s, "\x00", "")
	}
	return s
}

// trimmed is empty for a text that shows nothing.
func (c cleaner) trimmed(s string) string {
	if s = c.text(s); text.IsBlank(s) {
		return ""
	}
	return strings.TrimSpace(s)
}

func (c cleaner) short(s string, limit int) string {
	head, rest := c.cut(s, limit)
	if rest != "" {
		c.note(cutText, "lost %.60q", rest)
	}
	return head
}

// cut leaves no part that is only invisible characters, which Madang would refuse.
func (c cleaner) cut(s string, limit int) (head, rest string) {
	head, rest = markup.Cut(c.trimmed(s), limit)
	return c.trimmed(head), c.trimmed(rest)
}

func (c cleaner) time(at time.Time) int64 {
	switch now := c.options.Now; {
	case at.After(now):
		c.note(futureTime, "%s", at.Format(time.RFC3339))
		at = now
	case at.Before(archive.EarliestTime):
		c.note(ancientTime, "%s", at.Format(time.RFC3339))
		at = archive.EarliestTime
	}
	return at.UnixMilli()
}

func (c cleaner) count(n int) int {
	kept := min(max(n, 0), maxCount)
	if kept != n {
		c.note(badCount, "%d", n)
	}
	return kept
}
