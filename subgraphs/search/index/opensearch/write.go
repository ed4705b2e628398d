package opensearch

import (
	"bytes"
	"context"
	"encoding/json"
	"net/http"
	"slices"

	"madang/contract/event"
	"madang/internal/batch"
	"madang/internal/ids"
	"madang/subgraphs/search/index"
)

const (
	bulkBytes     = 4 << 20
	deletesAtOnce = 1000
)

// Put implements index.Engine.
//
// The server has no transaction that could keep a comment from following its article's delete. So a writer of
// comments looks for such deletes afterwards, as a writer of deletes does for comments. One of the two sees the other.
func (x *Index) Put(ctx context.Context, documents []index.Document) error {
	var comments []event.PostRef
	var deleted []ids.ID
	actions := make([][]byte, len(documents))
	for i, document := range documents {
		version := int64(document.Revision)
		if document.State.IsFinal() {
			version = finalVersion
		}
		if document.Post.IsComment {
			comments = append(comments, document.Post)
		} else if document.State.IsFinal() {
			deleted = append(deleted, document.Post.ID)
		}
		key := keyOf(document.Post)
		action, err := lines(object{"index": object{"_id": key.ID, "routing": key.Routing, "version": version, "version_type": "external_gte"}}, sourceOf(document))
		if err != nil {
			return err
		}
		actions[i] = action
	}
	if err := x.bulk(ctx, actions); err != nil {
		return err
	}
	if err := x.dropIfOrphaned(ctx, comments); err != nil {
		return err
	}
	return x.dropComments(ctx, deleted)
}

func (x *Index) dropIfOrphaned(ctx context.Context, comments []event.PostRef) error {
	articles, err := x.get(ctx, batch.Distinct(batch.Map(comments, articleOf)))
	if err != nil {
		return err
	}
	deleted := map[ids.ID]bool{}
	for _, article := range articles {
		deleted[article.Post.ID] = article.State.IsFinal()
	}
	return x.Forget(ctx, slices.DeleteFunc(comments, func(comment event.PostRef) bool { return !deleted[comment.Shard] }))
}

func (x *Index) dropComments(ctx context.Context, articles []ids.ID) error {
	if len(articles) == 0 {
		return nil
	}
	if err := x.refresh(ctx); err != nil {
		return err
	}
	inThreads := object{"bool": object{"filter": []object{term("comment", 1), anyID("shard", articles)}}}
	for after := (event.PostRef{}); ; {
		entries, err := x.newest(ctx, inThreads, after, deletesAtOnce)
		if err != nil {
			return err
		}
		if err := x.Forget(ctx, batch.Map(entries, postOf)); len(entries) < deletesAtOnce || err != nil {
			return err
		}
		after = entries[len(entries)-1].Post
	}
}

// Forget implements index.Engine.
func (x *Index) Forget(ctx context.Context, posts []event.PostRef) (err error) {
	actions := make([][]byte, len(posts))
	for i, post := range posts {
		if actions[i], err = lines(object{"delete": keyOf(post)}); err != nil {
			return err
		}
	}
	return x.bulk(ctx, actions)
}

func lines(values ...any) ([]byte, error) {
	var encoded bytes.Buffer
	for _, value := range values {
		if err := json.NewEncoder(&encoded).Encode(value); err != nil {
			return nil, err
		}
	}
	return encoded.Bytes(), nil
}

func (x *Index) bulk(ctx context.Context, actions [][]byte) error {
	for some := range batch.ChunkBy(actions, func(action []byte) int { return len(action) }, bulkBytes) {
		var answer struct {
			Items []map[string]struct{ Error *refusal }
		}
		if err := x.ask(ctx, http.MethodPost, "_bulk?require_alias=true&filter_path=items.*.error", slices.Concat(some...), &answer); err != nil {
			return err
		}
		for _, item := range answer.Items {
			for _, result := range item {
				// A conflict means that a later revision is there.
				if result.Error != nil && result.Error.Type != "version_conflict_engine_exception" {
					return x.noteLoss(result.Error)
				}
			}
		}
	}
	return nil
}
