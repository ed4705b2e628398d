package article

import (
	"context"
	"slices"

	"madang/contract/event"
	"madang/contract/viewer"
	"madang/contract/visibility"
	"madang/ent/articledb"
	"madang/ent/articledb/oldaddress"
	"madang/internal/batch"
	"madang/subgraphs/article/oldurl"
)

// AtOldAddress finds the article that an address of the old forum led to, or nil if the viewer sees none.
func (s *Service) AtOldAddress(ctx context.Context, by viewer.Viewer, address string) (*event.ArticleRef, error) {
	request, err := oldurl.Parse(address)
	matching := s.addressForms.Matching(request)
	if err != nil || len(matching) == 0 {
		return nil, nil // Text that is no address names nothing.
	}
	texts := batch.Map(matching, oldurl.URL.String)
	rows, err := s.db.Read.OldAddress.Query().
		Where(oldaddress.ParametersIn(batch.Distinct(batch.Map(matching, oldurl.URL.Form))...), oldaddress.AddressIn(texts...)).All(ctx)
	if len(rows) == 0 || err != nil {
		return nil, err
	}
	closest := slices.MinFunc(rows, func(a, b *articledb.OldAddress) int {
		return slices.Index(texts, a.Address) - slices.Index(texts, b.Address)
	})
	state, err := s.checkArticle(ctx, event.ArticleRef{ID: closest.ArticleID, Board: closest.BoardID})
	if state.Sight(by) == visibility.None {
		return nil, err
	}
	return &state.ArticleRef, nil
}

// loadAddressForms steps from each form to the next, as DISTINCT would read the whole index.
func (s *Service) loadAddressForms(ctx context.Context) error {
	s.addressForms = oldurl.Forms{}
	for last := ""; !s.addressForms.IsFull(); s.addressForms[last] = true {
		next, err := s.db.Read.OldAddress.Query().Where(oldaddress.ParametersGT(last)).Order(oldaddress.ByParameters()).Select(oldaddress.FieldParameters).First(ctx)
		if err != nil {
			return articledb.MaskNotFound(err)
		}
		last = next.Parameters
	}
	return nil
}
