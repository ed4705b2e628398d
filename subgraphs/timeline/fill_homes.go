package timeline

import (
	"context"

	"madang/contract/walk"
	"madang/internal/admin/verify"
	"madang/internal/ids"
	"madang/subgraphs/timeline/rows"
)

// homeFiller makes the home timelines at the end of an import. All are empty then, and the authors' lists are new
// and hold still. So it reads no timeline, and no list of the many users who have not posted within the horizon.
type homeFiller struct {
	homeCheck
	// authors is nil until the first page.
	authors map[ids.ID]bool
}

func (f *homeFiller) fill(ctx context.Context, readers []ids.ID) error {
	if f.authors == nil {
		if err := f.findAuthors(ctx); err != nil {
			return err
		}
	}
	if len(f.authors) == 0 {
		return nil
	}
	_, err := eachReader(ctx, f.Service, readers, func(ctx context.Context, r reader) ([]struct{}, error) { return nil, f.fillOne(ctx, r) })
	return err
}

func (f *homeFiller) findAuthors(ctx context.Context) error {
	f.homeCheck = f.newHomeCheck()
	authors := map[ids.ID]bool{}
	err := walk.AuthorsFrom(f.peers, f.oldest).VisitAll(ctx, func(page []ids.ID) error {
		for _, author := range page {
			authors[author] = true
		}
		return nil
	})
	if err == nil {
		f.authors = authors
	}
	return err
}

func (f *homeFiller) fillOne(ctx context.Context, r reader) error {
	var entries []rows.Entry
	deliver := func() (err error) {
		if len(entries) > 0 {
			err, entries = f.rows.Deliver(ctx, []ids.ID{r.id}, entries), nil
		}
		return err
	}
	for _, follow := range r.follows {
		if !f.authors[follow.Followed] {
			continue
		}
		err := f.eachExpected(ctx, follow, f.oldest, func(entry rows.Entry) error {
			if entries = append(entries, entry); len(entries) < verify.PageSize {
				return nil
			}
			return deliver()
		})
		if err != nil {
			return err
		}
	}
	return deliver()
}
