package site

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"madang/internal/host"
)

// withLaterSubgraph is the share that a serve line gets in a version that has one more subgraph.
func withLaterSubgraph(t *testing.T, s Settings, line ...string) share {
	all := slices.DeleteFunc(Subgraphs(s, Environment{}), func(g host.Subgraph) bool { return !isFirstSubgraph(g.Name) })
	mine, err := shareOf(append(all, host.Subgraph{Name: "later"}), line)
	require.NoError(t, err)
	return mine.completed(s)
}

func TestServeLineOfAWholeSiteGainsALaterSubgraph(t *testing.T) {
	mine := withLaterSubgraph(t, Settings{}, append([]string{Gateway}, firstSubgraphs...)...)
	assert.Contains(t, mine.services(), "later")
	assert.NoError(t, mine.checkSplit(Settings{}))
}

func TestReleasedServeLinesLeaveALaterSubgraphUnplaced(t *testing.T) {
	var named Settings
	for _, name := range firstSubgraphs {
		named.Peers = append(named.Peers, name+"=http://127.0.0.1:1")
	}
	for name, process := range map[string]struct {
		settings Settings
		line     []string
	}{
		"a gateway":                    {named, []string{Gateway}},
		"all subgraphs, with no peers": {Settings{}, firstSubgraphs},
		"one of several whole copies":  {named, append([]string{Gateway}, firstSubgraphs...)},
	} {
		_, unplaced, err := withLaterSubgraph(t, process.settings, process.line...).elsewhere(process.settings)
		require.NoError(t, err, name)
		assert.Equal(t, []string{"later"}, unplaced, name)
	}
}
