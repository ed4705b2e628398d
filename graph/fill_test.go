package graph

import (
	"testing"

	"github.com/stretchr/testify/require"

	"madang/internal/batch"
	"madang/internal/ids"
)

func TestPageGivesUpAfterBoundedWorkAndTheNextGoesOnFromThere(t *testing.T) {
	const newest = 3 * maxScanned / 2
	list, scanned := ListByID("test"), 0
	onlyTheOldestShows := func(after string, limit int) (stretch Stretch[ids.ID], _ error) { //nolint:unparam // Fill sets the signature.
		var positions []string
		for id := min(Slice{After: after}.Before()-1, newest); id > 0 && len(positions) < limit; id-- {
			positions = append(positions, id.String())
			if id == 1 {
				stretch.Add(id.String(), batch.Result[ids.ID]{Value: new(id)})
			}
		}
		scanned += len(positions)
		stretch.Next = NextAfter(positions, limit)
		return stretch, nil
	}
	read := func(after *string) *Connection[ids.ID] {
		slice, err := list.Slice(10, after)
		require.NoError(t, err)
		page, err := Fill(t.Context(), slice, onlyTheOldestShows)
		require.NoError(t, err)
		return ConnectFilled(slice, page, func(id *ids.ID) *ids.ID { return id })
	}

	first := read(nil)
	require.Empty(t, first.Edges)
	require.True(t, first.PageInfo.HasNextPage)
	require.Less(t, scanned, maxScanned+largestTopUp)

	second := read(first.PageInfo.EndCursor)
	require.Equal(t, []*ids.ID{new(ids.ID(1))}, second.Nodes(t.Context()))
	require.False(t, second.PageInfo.HasNextPage)
	require.Equal(t, newest, scanned, "no entry is read twice")
}
