package sitetest

import (
	"slices"
	"strings"
	"time"

	"github.com/stretchr/testify/require"

	"madang/event"
	"madang/graph"
	"madang/internal/ids"
)

// SeedArticles writes n old articles straight into the database, for a test that needs more than it
// could post quickly. It leaves the count alone, and returns their IDs newest first.
func (s *Site) SeedArticles(board string, author *Client, n int) (articles []string) {
	var rows [][]any
	for i := range n {
		ref := event.ArticleRef{ID: ids.FirstAt(s.Clock.Now().Add(-time.Duration(i+1) * time.Minute)), Board: graph.ParseBoardID(board)}
		articles = append(articles, graph.ArticleID(ref))
		rows = append(rows, []any{ref.ID, ref.Board, graph.ParseUserID(author.ID), "", "seeded", "seeded"})
	}
	s.Insert("article", "articles (id, board_id, author_id, title, excerpt, body)", rows)
	return articles
}

// Insert writes rows into a subgraph's table. into names the table and its columns.
func (s *Site) Insert(subgraph, into string, rows [][]any) {
	db := s.Database(subgraph)
	defer db.Close()
	for chunk := range slices.Chunk(rows, 500) {
		tuple := ",(?" + strings.Repeat(",?", len(chunk[0])-1) + ")"
		_, err := db.ExecContext(s.t.Context(), "INSERT INTO "+into+" VALUES "+strings.Repeat(tuple, len(chunk))[1:], slices.Concat(chunk...)...)
		require.NoError(s.t, err)
	}
}
