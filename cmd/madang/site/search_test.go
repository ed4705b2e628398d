package site

import (
	"path/filepath"
	"testing"

	"github.com/alecthomas/kong"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestIndexIsInTheDataFolderOnlyIfTheStoresAreNotShared(t *testing.T) {
	parse := func(flags ...string) (settings Settings) {
		_, err := kong.Must(&settings).Parse(append(flags, "--data=data"))
		require.NoError(t, err)
		return settings
	}
	const mysql, nats, opensearch = "--mysql=root@tcp(db)/", "--nats=nats://broker", "--opensearch=http://engine:9200"
	inData := filepath.Join("data", "search")
	for want, cases := range map[string][][]string{
		inData:  {{}, {mysql}, {nats}},
		"":      {{mysql, nats}, {nats, "--peers=http://{name}:8081"}, {opensearch}},
		"index": {{"--search-folder=index"}, {mysql, nats, "--search-folder=index"}},
	} {
		for _, flags := range cases {
			assert.Equal(t, want, parse(flags...).search().SearchFolder, flags)
		}
	}
	assert.ErrorContains(t, parse(opensearch, "--search-folder=index").check(), "give one")
	err := parse("--opensearch=ann:hunter2@engine").check()
	require.ErrorContains(t, err, "--opensearch must look like")
	assert.NotContains(t, err.Error(), "hunter2")
}
