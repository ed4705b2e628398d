// Package verify compares what is derived from other data with that data, and repairs it. Each subgraph
// declares its own checks, and everything that makes derived data in bulk runs those: the verify and rebuild
// commands, the end of an import, a backfill, and the repair after events or a store were lost.
//
// A change in flight is no difference. A suspect count is counted again under its writers' lock. Any other
// suspect is looked at again, and is dropped if it comes right or moves at all.
package verify

import (
	"context"
	"fmt"
)

// Difference is one thing that is not as its source says.
type Difference struct {
	What string `json:"what"`
	// ID is the public ID of what it belongs to.
	ID string `json:"id"`
	// Found must change whenever the stored value does. A run compares it between two looks, to tell a value
	// that is only lagging behind a busy source from one that is stuck.
	Found    string `json:"found"`
	Expected string `json:"expected"`
	// Lasting means that nothing can repair it.
	Lasting bool `json:"lasting,omitempty"`
}

func (d Difference) String() string {
	return fmt.Sprintf("%s %s: found %s, expected %s", d.What, d.ID, d.Found, d.Expected)
}

// Suspect is a key that differed from its source once. That may have been a write in flight, so a run checks
// it again before it reports it.
type Suspect[K comparable] struct {
	Key K
	Difference
	// Certain means that the difference was seen under the lock that writers take, so it needs no second
	// check.
	Certain bool
}

// Stage orders checks, so that nothing is repaired from a source that is still wrong itself.
type Stage int

// The stages, in order.
const (
	// Owned is what a subgraph stores beside its own rows, such as their count.
	Owned Stage = iota
	// Derived is rows that are made from other subgraphs' events.
	Derived
	// Cached is what the cache holds.
	Cached
)

// Check compares one kind of thing, which keys of type K name.
type Check[K comparable] struct {
	// What names the thing, in progress and in differences.
	What  string
	Stage Stage
	// FinishesImport means that archives do not hold this data, so an import builds it by running this
	// repair. Backfill and Fill imply it.
	FinishesImport bool
	// Backfill means that an earlier release did not keep this data. A site that has never had it runs this
	// repair once, in the background. What names it in the site's record, so a new name runs it again.
	Backfill bool
	// StoreID is for a backfill of a store that can be lost or swapped by itself. It names the store, or is empty
	// while that cannot be reached. Another name starts the backfill again. An import leaves it to the site.
	StoreID func(context.Context) string
	Walk    Walk[K]
	// Compare changes nothing. It is given up to PageSize keys, and returns at most one suspect for each.
	Compare func(context.Context, []K) ([]Suspect[K], error)
	// Repair reads the sources afresh, and is harmless for a key that has come right meanwhile.
	Repair func(context.Context, []K) error

	// Fill, if set, is what an import runs in place of Compare and Repair. Nothing is stored yet and nothing
	// else is writing, so it can write whole pages without locks or events.
	Fill func(context.Context, []K) error
	// FillWalk, if set, is a shorter Walk for an import. It may leave out the keys that need nothing stored.
	FillWalk Walk[K]
	// FillsFirst is for rows that an earlier check counts, so that an import must make them before it.
	FillsFirst bool

	// mend, if set, is a quicker way to Compare and then Repair.
	mend func(context.Context, []K) (differed int, err error)
}

// Runner is a Check of any type of key.
type Runner interface {
	about() description
	run(context.Context, Options) error
	repairPage(context.Context, *place) error
	fill(context.Context, func(Note)) error
}

type description struct {
	what                 string
	stage                Stage
	backfill, fillsFirst bool
	storeID              func(context.Context) string
}

func (c Check[K]) about() description {
	return description{what: c.What, stage: c.Stage, backfill: c.Backfill, fillsFirst: c.FillsFirst, storeID: c.StoreID}
}

// Differs makes a suspect.
func Differs[K comparable](key K, id string, found, expected any) Suspect[K] {
	return Suspect[K]{Key: key, Difference: Difference{ID: id, Found: fmt.Sprint(found), Expected: fmt.Sprint(expected)}}
}
