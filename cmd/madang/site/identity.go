package site

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"madang/internal/admin/identity"
	"madang/internal/worker"
)

// unstampedDatabases are those of the release that had no stamps, in the order that it opened them.
var unstampedDatabases = []string{"account", "article", "comment", "like", "view", "hot", "follow", "timeline"}

// recognize checks that the stores are this site's, before any subgraph uses them.
func (s *Site) recognize(ctx context.Context) (err error) {
	if err := s.checkChoices(ctx); err != nil {
		return err
	}
	if err := s.expectContent(ctx); err != nil {
		return err
	}
	if s.identity, err = identity.Join(ctx, s.identityStores()); err != nil {
		return err
	}
	if err := s.claimExternalStores(ctx); err != nil {
		return err
	}
	if s.folder != nil && s.folder.IsCopy {
		if err := s.identity.StartEra(ctx, "the data folder was copied while its site was running"); err != nil {
			return err
		}
		if err := s.folder.Accept(); err != nil {
			return err
		}
	}
	if s.idle {
		err = s.identity.CheckCaches(ctx)
	} else {
		err = s.keepWatch(ctx)
	}
	if err != nil {
		return err
	}
	return s.identity.FollowEra(ctx)
}

func (s *Site) identityStores() identity.Stores {
	stores := identity.Stores{Subgraphs: names(s.share.all), Log: s.env.Log}
	for _, db := range s.databases {
		stores.Databases = append(stores.Databases, db.Database)
	}
	if s.Bus == nil {
		return stores
	}
	stores.Broker = identity.Broker{
		Stamps: s.Bus, Name: "the NATS namespace " + s.settings.Namespace,
		Remedy: "give each its own --namespace, or if no other site uses them, delete the streams " + s.settings.Namespace + "_*",
	}
	if s.settings.NATS == "" {
		stores.Broker.Name = "the folder " + s.settings.eventsFolder()
		stores.Broker.Remedy = "give each its own --data, or if no other site uses it, delete that folder"
	}
	// A cache in memory starts empty, and SQLite cannot go back under a running process.
	if s.usesMySQL() || s.settings.Redis != "" || len(s.settings.RedisFor) > 0 {
		stores.Caches = identity.Caches{Backends: slices.Collect(maps.Values(s.caches)), Namespace: s.settings.Namespace}
		stores.Caches.Copies, stores.Caches.Originals = s.cacheUsers()
	}
	return stores
}

// cacheUsers divides the services by what they keep in the cache. The gateway's rates are no copies.
func (s *Site) cacheUsers() (copies, originals []string) {
	originals = []string{Gateway}
	for _, subgraph := range s.share.all {
		if subgraph.WritesToCacheFirst {
			originals = append(originals, subgraph.Name)
		} else {
			copies = append(copies, subgraph.Name)
		}
	}
	return copies, originals
}

func (s *Site) usesMySQL() bool {
	return slices.ContainsFunc(s.databases, func(db database) bool { return s.settings.mysqlOf(db.Subgraph) != "" })
}

// expectContent finds in the data folder what no stamp can tell: that an empty database is not a new site's.
func (s *Site) expectContent(ctx context.Context) (err error) {
	hasRun := false
	if last := s.database(unstampedDatabases[len(unstampedDatabases)-1]); last != nil && s.settings.mysqlOf(last.Subgraph) == "" {
		if hasRun, err = last.IsUsed(ctx); err != nil {
			return err
		}
	}
	for _, db := range s.databases {
		switch file := s.settings.fileOf(db.Subgraph); {
		case s.settings.mysqlOf(db.Subgraph) != "" && exists(file):
			db.IfEmpty = fmt.Errorf("%s is empty, and there is a site in %s; move it with madang export and madang import, "+
				"or give a new site another --data", db.Name, s.settings.Data)
		case hasRun && slices.Contains(unstampedDatabases, db.Subgraph):
			db.IfEmpty = fmt.Errorf("%s is missing or empty, but the site has run before; restore it from a backup", db.Name)
		}
	}
	return nil
}

// keepWatch repeats the checks while the process runs, as a failover needs no restart.
func (s *Site) keepWatch(ctx context.Context) error {
	hasEmbedded := slices.ContainsFunc(s.share.embeddedStores(s.settings), func(flag string) bool { return flag != "--mysql" })
	if err := s.identity.Enter(ctx, hasEmbedded && s.usesMySQL()); err != nil {
		return err
	}
	watchers := worker.NewGroup(s.env.Log)
	watch := func(interval time.Duration, job string, check func(context.Context) error) {
		watchers.Every(interval, job, func(ctx context.Context) (bool, error) {
			err := check(ctx)
			if _, isConflict := errors.AsType[identity.Conflict](err); isConflict {
				s.fail(err)
			}
			return false, err
		})
	}
	if len(s.identity.Caches.Backends) == 0 {
		watch(identity.WitnessInterval, "note how far the databases have got", s.identity.Checkpoint)
	} else {
		watch(identity.BeatInterval, "compare Redis with the databases", s.identity.Beat)
		watch(identity.WitnessInterval, "note how far the databases have got", s.identity.Witness)
	}
	watch(identity.BeatInterval, "ask whether a repair is due", s.identity.FollowEra)
	s.onStop(func() {
		watchers.Stop()
		ctx, cancel := context.WithTimeout(context.Background(), leaveTimeout)
		defer cancel()
		_ = s.identity.Checkpoint(ctx) // Without it, the stop is like a kill.
	})
	return nil
}

func (s *Site) fail(err error) {
	select {
	case s.failure <- err:
	default:
	}
}

// Failure gives the reason, should the site find that it must not go on serving.
func (s *Site) Failure() <-chan error { return s.failure }
