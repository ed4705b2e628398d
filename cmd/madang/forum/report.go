package forum

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"sync"

	"golang.org/x/text/language"
	"golang.org/x/text/message"
)

// Finding is a kind of row that is changed or left out, and what is done with it.
type Finding string

const (
	changedHandle   Finding = "Handles that are taken or not allowed: changed to one that is close"
	unknownHash     Finding = "Password hashes of an unknown kind, or too costly: left out, so those users need a reset"
	badEmail        Finding = "Mail addresses that are malformed: left out"
	repeatedEmail   Finding = "Mail addresses that an older account has: left out"
	changedSlug     Finding = "Boards' slugs that are taken or not allowed: changed to one that is close"
	cutText         Finding = "Names, bios and descriptions that are too long: cut"
	nullCharacter   Finding = "Texts with U+0000: kept without it"
	futureTime      Finding = "Times in the future: set to the time of the import"
	ancientTime     Finding = "Times before 1990: set to its first day"
	badCount        Finding = "Counts below zero or above a billion: set to that limit"
	missingAuthor   Finding = "Posts whose author is not there: kept with no author"
	missingBoard    Finding = "Articles whose board is not there: put on a board that only staff read"
	missingParent   Finding = "Comments whose parent is not in their thread: made top-level"
	loopOfParents   Finding = "Comments in a loop of parents: the oldest is made top-level"
	tooDeep         Finding = "Replies deeper than 50 levels: put at level 50"
	longTitle       Finding = "Titles that are too long: the rest opens the body"
	longBody        Finding = "Bodies that are too long: the rest follows in comments"
	onlyTitle       Finding = "Articles with a title and a blank body: the title is the body too"
	tangledHTML     Finding = "Bodies whose HTML cannot be converted: only the words are kept"
	blankPost       Finding = "Blank posts: left out"
	orphanComment   Finding = "Comments whose article is not there: left out"
	unusableLike    Finding = "Likes that are repeated, or whose post or user is not there: left out"
	unusableFollow  Finding = "Follows that are repeated, of oneself, or whose users are not there: left out"
	extraPin        Finding = "Pinned articles that are hidden, or beyond a board's newest 20: not pinned"
	unusableURL     Finding = "Old addresses that cannot be used: left out"
	missingImage    Finding = "Images that are not in --files: their addresses stay as they were"
	unreadableImage Finding = "Images that cannot be uploads: their addresses stay as they were"
	embeddedImage   Finding = "Images inside a body's text, without --files or unreadable: left out"
)

// examplesShown is how many of a finding's rows the report names.
const examplesShown = 3

// Report is what an import brings, and all that it changes on the way.
type Report struct {
	// The totals are known once Each has run.
	Users, Boards, Articles, Comments, Likes, Follows, Images int

	mu       sync.Mutex
	findings map[Finding]*tally
	changes  io.Writer
	err      error
}

type tally struct {
	rows  int
	first []example
}

type example struct {
	Origin
	detail string
}

func (e example) String() string {
	if e.File == "" {
		return e.detail
	}
	return strings.TrimSuffix(e.Origin.String()+": "+e.detail, ": ")
}

func newReport(changes io.Writer) *Report {
	return &Report{findings: map[Finding]*tally{}, changes: changes}
}

// Note counts a row. The format must quote the forum's own text, which may hold anything.
func (r *Report) Note(finding Finding, at Origin, format string, args ...any) {
	found := example{at, fmt.Sprintf(format, args...)}
	r.mu.Lock()
	defer r.mu.Unlock()
	t := cmp.Or(r.findings[finding], &tally{})
	r.findings[finding] = t
	t.rows++
	// Rows are met in no order, and the report is the same each time.
	t.first = append(t.first, found)
	slices.SortFunc(t.first, func(a, b example) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line), cmp.Compare(a.detail, b.detail))
	})
	t.first = t.first[:min(len(t.first), examplesShown)]
	if r.changes != nil && r.err == nil {
		_, r.err = fmt.Fprintf(r.changes, "%s\t%s\n", found, finding)
	}
}

func (r *Report) String() string {
	var out strings.Builder
	numbers := message.NewPrinter(language.English)
	for _, total := range []struct {
		name string
		rows int
	}{
		{"Users", r.Users}, {"Boards", r.Boards}, {"Articles", r.Articles}, {"Comments", r.Comments},
		{"Likes", r.Likes}, {"Follows", r.Follows}, {"Images", r.Images},
	} {
		out.WriteString(numbers.Sprintf("%-9s%11d\n", total.name, total.rows))
	}
	for _, finding := range slices.Sorted(maps.Keys(r.findings)) {
		out.WriteString(numbers.Sprintf("\n%s (%d)\n", finding, r.findings[finding].rows))
		for _, first := range r.findings[finding].first {
			fmt.Fprintf(&out, "  %s\n", first)
		}
	}
	return out.String()
}
