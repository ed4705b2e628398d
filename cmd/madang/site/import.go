package site

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"madang/internal/admin/archive"
	"madang/internal/admin/identity"
	"madang/internal/admin/verify"
	"madang/internal/store"
)

// Importing is what to import, and whom to tell of it.
type Importing struct {
	// Open is called once the settings are known to be in order, and before any store is touched.
	Open func() (archive.Source, error)
	// Dangling is as in archive.Import.
	Dangling func(verify.Difference)
	// Deriving is told how far the last step is, from 0 to 1.
	Deriving func(done float64)
}

// Import fills an unused site. If it fails after its first change, the site refuses to start until another
// import has succeeded.
func Import(ctx context.Context, settings Settings, env Environment, from Importing) (counts archive.Counts, err error) {
	s, err := newSite(settings, env, nil)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, s.Close()) }()
	job := &archive.Import{Log: env.Log, Now: s.env.Now, Dangling: from.Dangling, Exclusive: slices.Contains(s.share.embeddedStores(settings), "--mysql")}
	if job.From, err = from.Open(); err != nil {
		return nil, err
	}
	if counts, err = s.load(store.AsImporter(ctx), job); err != nil {
		return nil, err
	}
	// The last step opens the stores for itself.
	if err := s.Close(); err != nil {
		return nil, err
	}
	if err := derive(store.AsImporter(ctx), settings, env, deriveProgress(counts, from.Deriving)); err != nil {
		return nil, fmt.Errorf("cannot make the derived data: %w", err)
	}
	if job.Databases, err = s.openParts(ctx); err != nil {
		return nil, err
	}
	return counts, job.Complete(ctx)
}

func (s *Site) load(ctx context.Context, job *archive.Import) (_ archive.Counts, err error) {
	if err := s.connectStores(ctx); err != nil {
		return nil, err
	}
	if job.Databases, err = s.openParts(ctx); err != nil {
		return nil, err
	}
	// The databases may be new, while the broker and Redis are another site's.
	if inUse, err := s.Bus.IsInUse(ctx); inUse || err != nil {
		return nil, cmp.Or(err, errors.New("the site is running, or another with its --namespace on this broker; stop it first"))
	}
	if err := job.Begin(ctx); err != nil {
		return nil, err
	}
	err = identity.Found(ctx, s.identityStores(), func(founded *identity.Site) error {
		s.identity = founded
		if err := s.claimExternalStores(ctx); err != nil {
			return err
		}
		return founded.CheckCaches(ctx)
	})
	if err != nil {
		return nil, err
	}
	for _, step := range []func(context.Context) error{s.remember, s.forgetEarlierSite} {
		if err := step(ctx); err != nil {
			return nil, err
		}
	}
	return job.Load(ctx)
}

// forgetEarlierSite drops what a first start left in the broker and in Redis, such as the ID of its
// general board, which would hide the imported one.
func (s *Site) forgetEarlierSite(ctx context.Context) error {
	if err := s.Bus.Purge(ctx); err != nil {
		return fmt.Errorf("cannot empty the event streams: %w", err)
	}
	for _, backend := range s.caches {
		if err := backend.Server.Clear(ctx, s.settings.Namespace); err != nil {
			return fmt.Errorf("cannot empty the site's keys in Redis: %w", err)
		}
	}
	return nil
}

// derive makes what an archive does not hold.
func derive(ctx context.Context, settings Settings, env Environment, note func(verify.Note)) error {
	s, err := OpenIdle(ctx, settings, env)
	if err != nil {
		return err
	}
	if err = s.repairer.FinishImport(ctx, note); err == nil {
		stoppedSite{s}.drain(ctx)
	}
	return errors.Join(err, s.Close())
}

// deriveProgress estimates, since a check does not know how many keys it will walk.
func deriveProgress(counts archive.Counts, tell func(float64)) func(verify.Note) {
	const checksOfArticles, checksOfUsers = 6, 6
	expected := 1 + checksOfArticles*counts["article"] + checksOfUsers*counts["user"] + counts["thread"] + counts["comment"]/3 + counts["follow"]
	compared, all := map[string]int{}, 0
	return func(note verify.Note) {
		all += note.Compared - compared[note.Check]
		compared[note.Check] = note.Compared
		if tell != nil {
			tell(min(float64(all)/float64(expected), 1))
		}
	}
}
