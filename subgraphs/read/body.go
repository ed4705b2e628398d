package read

import (
	"context"

	"madang/contract/call"
	"madang/contract/event"
	"madang/internal/batch"
)

// bodiesOf reloads a body that is older than its summary, as after a missed event. An editor given
// the new version number with the old text would overwrite an edit without a conflict.
func (s *Service) bodiesOf(ctx context.Context, articles []*Article) []batch.Result[call.Body] {
	refs := batch.Map(articles, func(a *Article) event.ArticleRef { return a.ArticleRef })
	bodies, behind := s.bodies.Get(ctx, refs), false
	for i, body := range bodies {
		if body.Value != nil && body.Value.Version < articles[i].Version && s.bodies.Expire(ctx, refs[i]) == nil {
			behind = true
		}
	}
	if behind {
		return s.bodies.Get(ctx, refs)
	}
	return bodies
}
