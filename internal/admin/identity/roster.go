package identity

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"strconv"
)

func idStamp(subgraph string) string { return "id_" + subgraph }

// SiteID tells one site from another, for a store that has no database beside it. It is empty until account has
// started.
func SiteID(ctx context.Context, broker Stamps) (string, error) {
	return broker.Stamp(ctx, idStamp("account"))
}

func newID() string { return strconv.FormatInt(1+rand.Int64N(math.MaxInt64), 10) }

// Join checks that the databases and the broker are of one site, and stamps those that are new to it.
// If it refuses, it has written nothing.
func Join(ctx context.Context, stores Stores) (*Site, error) {
	found, err := survey(ctx, stores)
	if err != nil {
		return nil, err
	}
	s := &Site{Stores: stores, roster: found.roster}
	// The era comes first: once a lost database has its ID again, nothing shows that it was lost.
	if found.doubt != "" {
		if err := s.StartEra(ctx, found.doubt); err != nil {
			return nil, err
		}
	}
	if err := s.issueIDs(ctx); err != nil {
		return nil, err
	}
	for _, witness := range stores.witnesses() {
		if err := s.tellRoster(ctx, witness); err != nil {
			return nil, err
		}
	}
	return s, nil
}

// Found makes the stores one site, whichever they belonged to. It is for an import, which replaces
// all that they hold. check may refuse the site before any store of another is changed.
func Found(ctx context.Context, stores Stores, check func(*Site) error) error {
	s := &Site{Stores: stores, roster: map[string]string{}}
	if err := s.issueIDs(ctx); err != nil {
		return err
	}
	if err := check(s); err != nil {
		return err
	}
	for _, witness := range stores.witnesses() {
		for subgraph, id := range s.roster {
			if err := Set(ctx, witness, idStamp(subgraph), id); err != nil {
				return err
			}
		}
	}
	return nil
}

// Inspect makes the checks of Join and writes nothing. It needs no broker.
func Inspect(ctx context.Context, stores Stores) error {
	_, err := survey(ctx, stores)
	return err
}

func (s *Site) issueIDs(ctx context.Context) (err error) {
	for _, db := range s.Databases {
		if s.roster[db.Subgraph], err = Settle(ctx, db, idStamp(db.Subgraph), cmp.Or(s.roster[db.Subgraph], newID())); err != nil {
			return err
		}
	}
	return nil
}

// tellRoster fails if another site, which started at the same moment, got there first.
func (s *Site) tellRoster(ctx context.Context, to witness) error {
	for _, subgraph := range s.Subgraphs {
		id := s.roster[subgraph]
		if id == "" {
			continue
		}
		if standing, err := Settle(ctx, to, idStamp(subgraph), id); err != nil {
			return err
		} else if standing != id {
			return to.foreign("the " + subgraph + " database")
		}
	}
	return nil
}

// witness is a store that keeps a copy of the roster.
type witness struct {
	Stamps
	name, remedy string
}

func (w witness) foreign(other string) error {
	return Conflict(fmt.Sprintf("%s and %s belong to different sites; %s", w.name, other, w.remedy))
}

// witnesses has the broker last, so that a swapped database is not blamed on it.
func (s Stores) witnesses() (all []witness) {
	for _, db := range s.Databases {
		all = append(all, witness{db, db.Name, "give the store flags that the site runs with, or put its own database back"})
	}
	if s.Broker.Stamps != nil {
		all = append(all, s.Broker.witness())
	}
	return all
}

func (b Broker) witness() witness { return witness{b.Stamps, b.Name, b.Remedy} }
