package api

import (
	"context"

	"madang/contract/viewer"
	"madang/graph"
)

// These mark the types for gqlgen.
func (Article) IsNode() {}
func (Article) IsPost() {}
func (Board) IsNode()   {}

// Node tells the type by the form of the ID. gqlgen writes a nil pointer of any of them as null.
func (r queryResolver) Node(ctx context.Context, id string) (Node, error) {
	if graph.ParseArticleID(id).ID != 0 {
		return r.Article(ctx, id)
	}
	if board := graph.ParseBoardID(id); board != 0 {
		found, err := r.reads.Board(ctx, viewer.From(ctx), board)
		return graph.Present(found, err, presentBoard)
	}
	if user := graph.ParseUserID(id); user != 0 {
		exists, err := r.reads.UserExists(ctx, user)
		return nodeIf(exists, &User{ID: graph.UserID(user)}), err
	}
	if comment := graph.ParseCommentID(id); comment.ID != 0 {
		exists, err := r.reads.SeesComment(ctx, viewer.From(ctx), comment)
		return nodeIf(exists, &Comment{ID: graph.CommentID(comment)}), err
	}
	return nil, nil
}

func nodeIf(exists bool, node Node) Node {
	if !exists {
		return nil
	}
	return node
}
