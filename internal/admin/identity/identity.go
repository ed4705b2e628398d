// Package identity makes sure that a site runs on its own stores, and on nobody else's. It keeps
// stamps, which are short named texts, in the databases, the broker and Redis. There are three kinds.
//
// IDs say which site a store belongs to. Each subgraph's database gets a random ID at its first start,
// and together these are the site's identity: its roster. The broker and every database keep a copy of
// the roster, so a database that is lost or swapped is remembered by the others. No ID has to be agreed
// on, which lets services start in any order, and a new subgraph is simply one that nobody remembers.
//
// Beats say how far a database has got. Every second a counter is raised in the database, and then
// copied to Redis. A Redis with a higher beat than the database has seen writes that a restore or a
// failover has undone, and one with a lower beat than it was given has come back from a snapshot. A beat
// that keeps moving without us belongs to some other running process. The broker gets a copy too, less
// often, which shows at the next start that a database was restored.
//
// The era says when derived data was last put in doubt. Whoever finds it lost or ahead of its source
// starts a new era in the broker. Every process then empties its caches, starts a repair of its
// databases, and stamps each with the era.
//
// A stamp holds no host name, path or password, so all of those may change.
package identity

import (
	"log/slog"
	"sync/atomic"

	"madang/internal/cache"
)

// Stores is what one process can reach of a site.
type Stores struct {
	// Subgraphs names all that the site has, in this process or in another.
	Subgraphs []string
	Databases []*Database
	Broker    Broker
	Caches    Caches
	Log       *slog.Logger
}

// Broker is where the site's events are.
type Broker struct {
	Stamps
	// Name is what a message calls it, and Remedy is what to do if it is another site's.
	Name, Remedy string
}

// Caches is the cache backends that could outlive, or run ahead of, the databases.
type Caches struct {
	Backends  []*cache.Backend
	Namespace string
	// Copies and Originals divide the services by what their keys hold. Originals, such as view counts,
	// are in Redis first, so they stay when a database goes back.
	Copies, Originals []string
}

// Site is a process's stores, once they are known to belong together.
type Site struct {
	Stores
	// roster is the ID of each subgraph's database, as far as it was known at the start.
	roster map[string]string
	// process is written with each beat. It is empty if other processes may serve the site too.
	process string
	// copied is the beats that each Redis is known to have had.
	copied map[*cache.Backend]map[string]int64
	era    atomic.Pointer[string]
}

// ID is that of a subgraph's database: a positive 63-bit number, in decimal.
func (s *Site) ID(subgraph string) string { return s.roster[subgraph] }

// Conflict means that another running process has a store which the two cannot share. Unlike an
// outage it does not pass, so this process must stop.
type Conflict string

func (c Conflict) Error() string { return string(c) }
