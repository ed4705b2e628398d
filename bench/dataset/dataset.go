// Package dataset makes the benchmark's sites, as archives. The same sizes and the same epoch always
// give the same records. docs/performance.md describes them.
package dataset

import (
	"crypto/sha256"
	"fmt"
	"io"
	"math/rand/v2"
	"strconv"
	"strings"
	"time"

	"madang/contract/event"
	"madang/contract/viewer"
	"madang/internal/admin/archive"
	"madang/internal/ids"
	"madang/internal/text/markdown"
	"madang/subgraphs/account"
	"madang/subgraphs/article"
	"madang/subgraphs/like"
	"madang/subgraphs/view"
)

// PageSize is how many items a page has.
const PageSize = 30

const (
	seed = 9
	day  = 24 * time.Hour
)

// lockedHash is well formed, and the hash of no known password.
var lockedHash = "$argon2id$v=19$m=19456,t=2,p=1$" + strings.Repeat("A", 22) + "$" + strings.Repeat("A", 43)

// Epoch is when a site was made. Every ID is counted back from it.
type Epoch struct{ time.Time }

// User is the ID of the user with that number.
func (e Epoch) User(number int) ids.ID { return e.id(1000*day, time.Millisecond, number) }

// Board is the ID of the board with that number.
func (e Epoch) Board(number int) ids.ID { return e.id(1001*day, time.Millisecond, number) }

// id is one of a series that began age ago.
func (e Epoch) id(age, step time.Duration, number int) ids.ID {
	return ids.FirstAt(e.Add(time.Duration(number)*step - age))
}

// Handle is the handle of the user with that number.
func Handle(user int) string { return "user" + strconv.Itoa(user) }

// Token is the user's token, if the site has a session for them.
func Token(user int) string { return "bench-" + strconv.Itoa(user) }

func newRandom() *rand.Rand { return rand.New(rand.NewPCG(seed, seed)) }

// writer adds the records that all sites have. Like archive.Writer, it keeps its first error.
type writer struct {
	Epoch
	archive *archive.Writer
	random  *rand.Rand
	prose   prose
	issued  ids.ID
	err     error
}

func newWriter(to io.Writer, epoch Epoch) *writer {
	random := newRandom()
	return &writer{Epoch: epoch, archive: archive.NewWriter(to, ids.FirstAt(epoch.Time)), random: random, prose: newProse(random)}
}

func (w *writer) write(record archive.Record) { w.err = w.archive.Write(record) }

func (w *writer) finish() error {
	_, err := w.archive.Finish()
	return err
}

// nextID is for a record that nothing refers to.
func (w *writer) nextID() ids.ID {
	w.issued++
	return ids.FirstAt(w.Add(-time.Minute)) + w.issued
}

func (w *writer) user(number int) { w.userWithRole(number, viewer.Member) }

func (w *writer) userWithRole(number int, role viewer.Role) {
	w.write(&account.UserRecord{
		ID: w.User(number), Version: 1, Handle: Handle(number), DisplayName: w.prose.text(12), PasswordHash: lockedHash, Role: role,
	})
}

func (w *writer) session(user int) {
	hash := fmt.Sprintf("%x", sha256.Sum256([]byte(Token(user))))
	w.write(&account.SessionRecord{ID: w.nextID(), User: w.User(user), TokenHash: hash, ExpiresAt: w.Add(30 * day)})
}

func (w *writer) board(number int, slug string) {
	w.write(&article.BoardRecord{ID: w.Board(number), Version: 1, Slug: slug, Name: slug, MaxCommentDepth: 10})
}

func (w *writer) article(ref event.ArticleRef, author int) {
	body := w.prose.around(medianBody)
	w.write(&article.Record{
		ID: ref.ID, Board: ref.Board, Author: w.User(author), Version: 1,
		Title: w.prose.text(20 + w.random.IntN(40)), Excerpt: body[:min(len(body), maxExcerpt)], ExcerptRules: markdown.Rules, Body: body,
	})
}

// react gives an article views, and up to four likes from users below the given number.
func (w *writer) react(ref event.ArticleRef, users int) {
	first := w.random.IntN(users)
	for i := range w.random.IntN(5) {
		w.write(&like.Record{ID: w.nextID(), Article: ref.ID, Board: ref.Board, User: w.User((first + i) % users)})
	}
	w.write(&view.Record{Article: ref.ID, Board: ref.Board, Count: 1 + w.random.IntN(2000)})
}
