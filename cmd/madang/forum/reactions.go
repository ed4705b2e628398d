package forum

import (
	"context"

	"madang/internal/ids"
	"madang/subgraphs/follow"
	"madang/subgraphs/like"
)

func (l Like) stage(*Forum) []insert {
	return []insert{{`INSERT INTO likes VALUES (?, ?, ?, ?, ?)`, []any{l.File, l.Line, l.User, l.Article, l.Comment}}}
}

func (l Follow) stage(*Forum) []insert {
	return []insert{{`INSERT INTO follows VALUES (?, ?, ?, ?)`, []any{l.File, l.Line, l.Follower, l.Followed}}}
}

func (f *Forum) loadLikes(ctx context.Context) error {
	type given struct{ article, board, comment, user ids.ID }
	var origin Origin
	var l, last given
	const query = `
		SELECT file, line, coalesce(a.id, c.article, 0), coalesce(a.board, 0), coalesce(c.id, 0), coalesce(u.id, 0) FROM likes l
		LEFT JOIN article_ids a ON a.key = l.article AND l.comment = '' LEFT JOIN liked_comment_ids c ON c.key = l.comment LEFT JOIN user_ids u ON u.key = l.user
		ORDER BY 3, 5, 6, line`
	return f.db.Each(ctx, query, []any{&origin.File, &origin.Line, &l.article, &l.board, &l.comment, &l.user}, func() error {
		f.advance()
		if l.article == 0 || l.user == 0 || l == last {
			f.Report.Note(unusableLike, origin, "")
			return nil
		}
		last = l
		f.Report.Likes++
		if l.comment != 0 {
			return f.take(&like.CommentLikeRecord{ID: f.newID(), Article: l.article, Comment: l.comment, User: l.user})
		}
		return f.take(&like.Record{ID: f.newID(), Article: l.article, Board: l.board, User: l.user})
	})
}

// loadFollows dates them at the import, so that each brings only recent articles into a home timeline.
func (f *Forum) loadFollows(ctx context.Context) error {
	var origin Origin
	var pair, last [2]ids.ID
	const query = `
		SELECT file, line, coalesce(a.id, 0), coalesce(b.id, 0) FROM follows
		LEFT JOIN user_ids a ON a.key = follower LEFT JOIN user_ids b ON b.key = followed ORDER BY 3, 4, line`
	return f.db.Each(ctx, query, []any{&origin.File, &origin.Line, &pair[0], &pair[1]}, func() error {
		f.advance()
		if pair[0] == 0 || pair[1] == 0 || pair[0] == pair[1] || pair == last {
			f.Report.Note(unusableFollow, origin, "")
			return nil
		}
		last = pair
		f.Report.Follows++
		return f.take(&follow.Record{ID: f.newID(), Follower: pair[0], Followed: pair[1]})
	})
}
