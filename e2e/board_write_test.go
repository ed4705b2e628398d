package e2e

import (
	"testing"

	"github.com/stretchr/testify/assert"

	st "madang/e2e/sitetest"
)

const boardUpdate = `mutation($input: UpdateBoardInput!) { updateBoard(input: $input) { board { name description maxCommentDepth } } }`

func TestBoardUpdateKeepsOmittedFieldsAndClearsTheDescription(t *testing.T) {
	t.Parallel()
	admin := st.Start(t).Admin()
	created := admin.Ask(`mutation { createBoard(input: {slug: " go-1 ", name: " Go ", description: " Talk "}) {
		board { id slug name description maxCommentDepth articleCount } } }`, nil).Get("createBoard.board")
	id := created.Get("id").Str
	assert.JSONEq(t, `{"id":"`+id+`","slug":"go-1","name":"Go","description":"Talk","maxCommentDepth":10,"articleCount":0}`, created.Raw)

	for _, step := range []struct {
		input st.Vars
		want  string
	}{
		{st.Vars{"id": id, "name": "Golang"}, `{"name":"Golang","description":"Talk","maxCommentDepth":10}`},
		{st.Vars{"id": id, "description": nil, "maxCommentDepth": 2}, `{"name":"Golang","description":null,"maxCommentDepth":2}`},
	} {
		assert.JSONEq(t, step.want, admin.Ask(boardUpdate, st.Vars{"input": step.input}).Get("updateBoard.board").Raw)
		assert.JSONEq(t, step.want, admin.Ask(`{ board(slug: "go-1") { name description maxCommentDepth } }`, nil).Get("board").Raw)
	}
}

func TestBoardsArePagedInTheOrderOfTheirSlugs(t *testing.T) {
	t.Parallel()
	admin := st.Start(t).Admin()
	const list = `query($after: String) { boards(first: 2, after: $after) { nodes { slug } pageInfo { hasNextPage endCursor } } }`
	assert.Len(t, admin.Pages(list, nil, "boards"), 1)
	for _, slug := range []string{"zoo", "a1", "a-b"} {
		admin.NewBoard(slug)
	}

	var slugs [][]string
	for _, page := range admin.Pages(list, nil, "boards") {
		slugs = append(slugs, fieldOfEach(page, "slug"))
	}
	assert.Equal(t, [][]string{{"a-b", "a1"}, {"general", "zoo"}}, slugs)
}
