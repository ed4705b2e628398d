package search

import (
	"context"
	"maps"
	"slices"

	"madang/contract/call"
	"madang/contract/event"
	"madang/contract/visibility"
	"madang/internal/admin/verify"
	"madang/internal/batch"
	"madang/internal/fault"
	"madang/subgraphs/search/analysis"
	"madang/subgraphs/search/index"
)

const (
	// textPerWrite bounds the text that is analysed before it is written. Its terms take some 15 times as much.
	textPerWrite = 1 << 20
	maxRounds    = 5
)

// reindex stores posts as their owners now have them. stored is what the index had before the call, or nil if the
// caller does not look for entries that are ahead.
//
// The engine's revisions order the writes of an article. But a comment is hidden and restored at one version, and
// of two writers the one who read first may write last. So whoever has written one reads it again.
func (s *Service) reindex(ctx context.Context, posts []event.PostRef, stored map[event.PostRef]index.Entry) error {
	posts = batch.Distinct(posts)
	for range maxRounds {
		written, err := s.copyPosts(ctx, posts, stored)
		if err != nil {
			return err
		}
		maps.DeleteFunc(written, func(post event.PostRef, entry index.Entry) bool { return !post.IsComment || entry.State.IsFinal() })
		posts, stored = slices.Collect(maps.Keys(written)), nil
		wanted, err := s.wanted(ctx, posts)
		if err != nil {
			return err
		}
		if posts = slices.DeleteFunc(posts, func(post event.PostRef) bool { return written[post] == wanted[post] }); len(posts) == 0 {
			return nil
		}
	}
	return fault.Outage("search", verify.ErrUnsettled)
}

func (s *Service) copyPosts(ctx context.Context, posts []event.PostRef, stored map[event.PostRef]index.Entry) (map[event.PostRef]index.Entry, error) {
	written := make(map[event.PostRef]index.Entry, len(posts))
	var documents []index.Document
	size := 0
	for some := range slices.Chunk(posts, call.MaxTexts) {
		texts, err := s.texts(ctx, some)
		if err != nil {
			return nil, err
		}
		for i, post := range some {
			document := index.Document{Entry: entryOf(post, texts[i])}
			if document.State == visibility.Live {
				document = analysis.Analyse(document.Entry, titleOf(texts[i]), texts[i].Body)
				size += len(texts[i].Body)
			}
			documents, written[post] = append(documents, document), document.Entry
			if size < textPerWrite && len(written) < len(posts) {
				continue
			}
			if err := s.write(ctx, documents, stored); err != nil {
				return nil, err
			}
			documents, size = nil, 0
		}
	}
	return written, nil
}

func (s *Service) write(ctx context.Context, documents []index.Document, stored map[event.PostRef]index.Entry) error {
	var ahead []event.PostRef
	for _, document := range documents {
		if isAhead(stored[document.Post], document.Entry) {
			ahead = append(ahead, document.Post)
		}
	}
	return s.index.do(ctx, func(engine index.Engine) error {
		if len(ahead) > 0 {
			if err := engine.Forget(ctx, ahead); err != nil {
				return err
			}
		}
		return engine.Put(ctx, documents)
	})
}
