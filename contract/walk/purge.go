package walk

import (
	"context"

	"madang/contract/event"
	"madang/internal/admin/verify"
	"madang/internal/rpc"
)

// Purge describes rows that a subgraph must drop when their article is deleted.
type Purge struct {
	What string
	ID   func(event.ArticleRef) string
	// Left counts each article's rows.
	Left func(context.Context, []event.ArticleRef) ([]int, error)
	// Finish deletes them all.
	Finish func(context.Context, event.ArticleRef) error
}

// Check finds the deleted articles that still have such rows.
func (p Purge) Check(peers *rpc.Client) verify.Check[event.ArticleRef] {
	return verify.Check[event.ArticleRef]{
		What: p.What, Stage: verify.Owned, Walk: DeletedArticles(peers), Compare: p.compare,
		// An archive has such rows if it was exported between an article's delete and its purge.
		FinishesImport: true,
		Repair: func(ctx context.Context, deleted []event.ArticleRef) error {
			return verify.Each(ctx, deleted, p.Finish)
		},
	}
}

func (p Purge) compare(ctx context.Context, deleted []event.ArticleRef) (suspects []verify.Suspect[event.ArticleRef], err error) {
	left, err := p.Left(ctx, deleted)
	if err != nil {
		return nil, err
	}
	for i, article := range deleted {
		if left[i] > 0 {
			suspects = append(suspects, verify.Differs(article, p.ID(article), left[i], 0))
		}
	}
	return suspects, nil
}
