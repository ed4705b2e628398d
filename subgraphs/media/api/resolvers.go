package api

import (
	"context"

	"madang/internal/batch"
	"madang/subgraphs/media"
)

type resolver struct{ images *media.Service }

func (r resolver) Entity() EntityResolver { return r }

func (r resolver) FindManySiteByIDs(_ context.Context, keys []*SiteByIDsInput) ([]*Site, error) {
	return batch.Map(keys, func(key *SiteByIDsInput) *Site { return &Site{ID: key.ID, TakesUploads: new(r.images.TakesUploads())} }), nil
}
