package graph_test

import (
	"context"
	"strings"
	"sync"
	"testing"

	"github.com/99designs/gqlgen/graphql"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"madang/graph"
)

func TestListItemsThatWaitDoNotHoldUpTheRest(t *testing.T) {
	ctx := graphql.WithResponseContext(t.Context(), graphql.DefaultErrorPresenter, func(context.Context, any) error { return assert.AnError })
	var begun sync.WaitGroup
	begun.Add(5)
	items := graph.MarshalList(ctx, 5, func(_ context.Context, i int) graphql.Marshaler {
		begun.Done()
		begun.Wait()
		if i == 3 {
			panic("this item alone is lost")
		}
		return graphql.MarshalInt(i)
	})

	var written strings.Builder
	items.MarshalGQL(&written)
	assert.Equal(t, "[0,1,2,null,4]", written.String())
	require.Len(t, graphql.GetErrors(ctx), 1)
	assert.Equal(t, "[3]", graphql.GetErrors(ctx)[0].Path.String())
}
