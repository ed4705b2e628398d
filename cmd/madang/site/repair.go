package site

import (
	"context"
	"crypto/rand"

	"madang/internal/admin/identity"
	"madang/internal/admin/verify"
	"madang/internal/events/stream"
	"madang/internal/worker"
)

// startRepairer has derived data repaired in the background whenever it is put in doubt: by a new era, or by
// the news that events were lost. A command only notes the doubt, for the next process that serves.
func (s *Site) startRepairer(ctx context.Context) error {
	subgraphs := make([]*verify.Subgraph, len(s.hosts))
	for i, h := range s.hosts {
		// Places go back with their database when that is restored. A subgraph without one uses the broker.
		subgraphs[i] = &verify.Subgraph{Name: h.Name, Checks: h.Checks, Stamps: s.Bus, Log: h.Log}
		if db := s.database(h.Name); db != nil {
			subgraphs[i].Stamps = db.Database
		}
	}
	s.repairer = verify.NewRepairer(subgraphs...)
	for i, h := range s.hosts {
		if len(s.share.local[i].Consumes) > 0 {
			h.Workers.Go(stream.Consumer(s.Bus, h.Name, stream.Lost, func(ctx context.Context, loss stream.Loss) error {
				if loss.Consumer != "" && loss.Consumer != h.Name {
					return nil
				}
				h.Log.WarnContext(ctx, "the event broker has lost events; repairing what is made from them", "cause", loss.Cause)
				return s.repairer.Doubt(ctx, subgraphs[i], rand.Text())
			}))
		}
	}
	followed := ""
	followEra := func(ctx context.Context) (more bool, err error) {
		seen := s.identity.Era()
		err = s.identity.Repair(ctx, func(ctx context.Context, era string) error {
			for _, subgraph := range subgraphs {
				if err := s.repairer.Doubt(ctx, subgraph, era); err != nil {
					return err
				}
			}
			return nil
		})
		if err == nil && seen != followed {
			followed = seen
			s.repairer.Wake() // A command may have noted the doubt first, and it does no repair.
		}
		return false, err
	}
	// This comes before the first page of a backfill, whose one walk then serves the era's repair too.
	if _, err := followEra(ctx); err != nil || s.isCommand {
		return err
	}
	workers := worker.NewGroup(s.env.Log)
	workers.Every(identity.BeatInterval, "start the repair of a new era", followEra)
	workers.Go(s.repairer.Run)
	s.onStop(workers.Stop)
	return nil
}

// Repairs lists the backfills and repairs that this process's subgraphs have yet to finish.
func (s *Site) Repairs(ctx context.Context) ([]verify.Unfinished, error) {
	return s.repairer.Unfinished(ctx)
}
