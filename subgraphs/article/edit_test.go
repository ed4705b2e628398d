package article_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"madang/contract/event"
	"madang/internal/apitest"
	"madang/subgraphs/internal/hosttest"
)

func TestEditKeepsOmittedFieldsAndClearsNullOnes(t *testing.T) {
	t.Parallel()
	f := start(t)
	const photo = `[{"url":"https://example.com/a.png","alt":null}]`
	id, editedAt := f.post("old"), f.Clock.Now().Format("2006-01-02T15:04:05.000Z")
	photos := []vars{{"url": "https://example.com/a.png"}}
	hosttest.Published(f.Host, event.ArticleChanged)

	for i, step := range []struct {
		input                    vars
		title, body, attachments string
	}{
		{vars{"title": "T", "attachments": photos}, `"T"`, "old", photo},
		{vars{}, `"T"`, "old", photo},
		{vars{"body": "new"}, `"T"`, "new", photo},
		{vars{"title": nil}, "null", "new", photo},
		{vars{"title": "U", "attachments": nil}, `"U"`, "new", "[]"},
		{vars{"title": "T", "attachments": photos}, `"T"`, "new", photo},
		{vars{"title": " \u3164 ", "attachments": []vars{}}, "null", "new", "[]"},
	} {
		step.input["id"], step.input["expectedVersion"] = id, i+1
		want := fmt.Sprintf(`{"title":%s,"body":%q,"excerpt":%[2]q,"attachments":%s,"version":%d,"editedAt":%q}`,
			step.title, step.body, step.attachments, i+2, editedAt)
		require.JSONEq(t, want, f.admin.Ask(updateArticle, vars{"input": step.input}).Get("updateArticle.article").Raw, "step %d", i)

		summary, body := f.load(id)
		require.Equal(t, []any{gjson.Parse(step.title).Str, step.body, i + 2}, []any{summary.Title, body, summary.Version}, "step %d", i)
		require.Len(t, summary.Attachments, len(gjson.Parse(step.attachments).Array()), "step %d", i)
		require.Equal(t, []event.ArticleChange{{Article: *summary, Body: body, Actor: f.admin.User}}, hosttest.Published(f.Host, event.ArticleChanged), "step %d", i)
	}
	assert.Equal(t, 1, f.Rows("articles WHERE excerpt = 'new'"))
}

func TestOneOfManyEditorsWins(t *testing.T) {
	t.Parallel()
	f := start(t)
	id, refusals := f.post("old"), make([]string, 8)
	apitest.Together(8, func(i int) {
		refusals[i] = f.admin.Refusal(updateArticle, vars{"input": vars{"id": id, "expectedVersion": 1, "body": fmt.Sprint(i)}})
	})
	assert.ElementsMatch(t, append(slices.Repeat([]string{"CONFLICT"}, 7), ""), refusals)
	_, body := f.load(id)
	assert.Equal(t, fmt.Sprint(slices.Index(refusals, "")), body)
}
