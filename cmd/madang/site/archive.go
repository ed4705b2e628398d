package site

import (
	"context"
	"errors"
	"fmt"
	"io"

	"madang/internal/admin/archive"
	"madang/internal/admin/identity"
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

// openParts opens the databases, each with its part of an archive.
func (s *Site) openParts(ctx context.Context) ([]archive.Database, error) {
	err := s.openDatabases(ctx)
	return s.parts(), err
}

func (s *Site) parts() (parts []archive.Database) {
	for _, subgraph := range s.share.all {
		if db := s.database(subgraph.Name); db != nil {
			parts = append(parts, archive.Database{Name: subgraph.Name, Part: subgraph.Archive, Schema: *subgraph.Database, SQL: db.sql})
		}
	}
	return parts
}
