package read

import (
	"context"

	"madang/event"
	"madang/internal/batch"
	"madang/internal/markdown"
)

// Body is an article's text, rendered once for all its readers. It has a key of its own, so that a
// list never loads it.
type Body struct {
	Version  int    `json:"version"`
	Markdown string `json:"markdown"`
	HTML     string `json:"html"`
}

func render(body *event.Body) *Body {
	if body == nil {
		return nil
	}
	return &Body{Version: body.Version, Markdown: body.Markdown, HTML: markdown.HTML(body.Markdown)}
}

func (s *Service) loadBodies(ctx context.Context, refs []event.ArticleRef) ([]*Body, error) {
	bodies, err := event.LoadBodies.Do(ctx, s.peers, refs)
	return batch.Map(bodies, render), err
}

// bodiesOf reloads a body that is older than its summary, as after a missed event. An editor given
// the new version number with the old text would overwrite an edit without a conflict.
func (s *Service) bodiesOf(ctx context.Context, articles []*event.Article) []batch.Result[Body] {
	refs := batch.Map(articles, func(a *event.Article) event.ArticleRef { return a.ArticleRef })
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
