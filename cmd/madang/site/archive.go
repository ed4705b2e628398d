package site

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"madang/internal/admin/archive"
	"madang/internal/admin/identity"
	"madang/internal/admin/verify"
	"madang/internal/embedded"
)

// Export writes the whole site to an archive. It holds no lock, so the site may be running. show is
// told of its progress.
func Export(ctx context.Context, settings Settings, env Environment, to io.Writer, show func(status string)) (counts archive.Counts, err error) {
	s, err := newSite(settings, env, nil)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, s.Close()) }()
	if err := settings.requireSite(ctx); err != nil {
		return nil, err
	}
	if embedded.IsCopy(settings.Data) {
		if err := settings.checkCopy(ctx, s.share); err != nil {
			return nil, err
		}
	}
	s.isCommand = true
	databases, err := s.openParts(ctx)
	if err != nil {
		return nil, err
	}
	if err := identity.Inspect(ctx, s.identityStores()); err != nil {
		return nil, err
	}
	return archive.Export(ctx, databases, to, func(records int64) { show(fmt.Sprintf("Exported %d records", records)) })
}

// Import fills an unused site from an archive. If it fails after its first change, the site refuses
// to start until another import has succeeded. show is told of its progress.
func Import(ctx context.Context, settings Settings, env Environment, from io.Reader, show func(status string)) (counts archive.Counts, err error) {
	s, err := newSite(settings, env, nil)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, s.Close()) }()
	job := &archive.Import{Log: env.Log, Now: s.env.Now, Exclusive: slices.Contains(s.share.embeddedStores(settings), "--mysql")}
	if job.From, err = archive.NewReader(from); err != nil {
		return nil, err
	}
	job.From.Progress = func(records int64) { show(fmt.Sprintf("Read %d records", records)) }
	if counts, err = s.load(ctx, job); err != nil {
		return nil, err
	}
	// The last step opens the stores for itself.
	if err := s.Close(); err != nil {
		return nil, err
	}
	err = finishImport(ctx, settings, env, func(note verify.Note) { show(fmt.Sprintf("Derived %d: %s", note.Compared, note.Check)) })
	if err != nil {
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

// openParts opens the databases, each with its part of an archive.
func (s *Site) openParts(ctx context.Context) (parts []archive.Database, err error) {
	if err := s.openDatabases(ctx); err != nil {
		return nil, err
	}
	for _, subgraph := range s.share.all {
		if db := s.database(subgraph.Name); db != nil {
			parts = append(parts, archive.Database{Name: subgraph.Name, Part: subgraph.Archive, Schema: *subgraph.Database, SQL: db.sql})
		}
	}
	return parts, nil
}
