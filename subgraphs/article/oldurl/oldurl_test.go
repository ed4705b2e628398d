package oldurl_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"madang/subgraphs/article/oldurl"
)

func parse(t *testing.T, text string) oldurl.URL {
	address, err := oldurl.Parse(text)
	require.NoError(t, err)
	return address
}

func TestRequestFindsTheClosestAddress(t *testing.T) {
	stored := []string{
		"/board.php?table=free&id=7", "/board.php?table=free", "https://old.example/자유/7/#top", "/questions/1/*", "/questions/1/own", "view.php?a=1&amp;b=%EA%B0%80", "/?p=7",
	}
	forms := oldurl.Forms{}
	for _, text := range stored {
		require.NoError(t, forms.Add(parse(t, text)))
	}
	for request, want := range map[string]int{
		"/board.php?page=2&id=7&utm=x&table=free": 0, "/board.php?table=free;id=7": 0, "/board.php?table=free&id=8": 1, "/board.php?id=7": -1,
		"/%EC%9E%90%EC%9C%A0/7": 2, "/\u110c\u1161\u110b\u1172/7?from=x": 2, "/자유/7/more": -1,
		"/questions/1": 3, "/questions/1/a-slug/23": 3, "/questions/1/own": 4, "/questions/12": -1, "/questions": -1,
		"/view.php?b=가&a=1&broken=%zz": 5, "/?p=7": 6, "/?p=8": -1, "/": -1,
	} {
		found := -1
		for _, match := range slices.Backward(forms.Matching(parse(t, request))) {
			if at := slices.IndexFunc(stored, func(text string) bool { return parse(t, text).String() == match.String() }); at >= 0 {
				found = at
			}
		}
		assert.Equal(t, want, found, request)
	}
}

func TestSiteHasOnlySoManySetsOfParameters(t *testing.T) {
	forms := oldurl.Forms{}
	for i := range 32 {
		require.NoError(t, forms.Add(parse(t, fmt.Sprintf("/?p%d=1", i))))
	}
	require.NoError(t, forms.Add(parse(t, "/other?p0=2")))
	assert.ErrorContains(t, forms.Add(parse(t, "/?q=1")), "only 32")
}
