package opensearch

import (
	"context"
	"fmt"
	"net/http"

	"madang/contract/event"
	"madang/internal/batch"
	"madang/subgraphs/search/index"
)

func postOf(entry index.Entry) event.PostRef { return entry.Post }

// Entries implements index.Engine.
func (x *Index) Entries(ctx context.Context, posts []event.PostRef) (map[event.PostRef]index.Entry, error) {
	found, err := x.get(ctx, posts)
	entries := make(map[event.PostRef]index.Entry, len(found))
	for _, entry := range found {
		entries[entry.Post] = entry
	}
	return entries, err
}

// get sees every write that has returned, which a search does only after a refresh.
func (x *Index) get(ctx context.Context, posts []event.PostRef) (entries []index.Entry, err error) {
	if len(posts) == 0 {
		return nil, nil
	}
	var answer struct {
		Docs []struct {
			Source *source `json:"_source"`
			Error  *refusal
		}
	}
	if err := x.ask(ctx, http.MethodPost, "_mget?preference=_primary&filter_path=docs._source,docs.error", object{"docs": batch.Map(posts, keyOf)}, &answer); err != nil {
		return nil, err
	}
	for _, doc := range answer.Docs {
		if doc.Error != nil {
			return nil, x.noteLoss(doc.Error)
		}
		if doc.Source != nil {
			entries = append(entries, doc.Source.entry())
		}
	}
	return entries, nil
}

// Scan implements index.Engine. It starts at the newest.
func (x *Index) Scan(ctx context.Context, cursor string, limit int) (entries []index.Entry, next string, err error) {
	var after event.PostRef
	if cursor == "" {
		err = x.refresh(ctx)
	} else {
		_, err = fmt.Sscan(cursor, (*int64)(&after.ID), &after.IsComment)
	}
	if err != nil {
		return nil, "", err
	}
	if entries, err = x.newest(ctx, object{"match_all": object{}}, after, limit); len(entries) < limit || err != nil {
		return entries, "", err
	}
	last := entries[limit-1].Post
	return entries, fmt.Sprint(int64(last.ID), last.IsComment), nil
}
