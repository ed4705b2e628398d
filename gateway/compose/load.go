package compose

import (
	"fmt"
	"io/fs"
	"path"
)

const (
	sharedSchema    = "graph/shared.graphqls"
	subgraphSchemas = "subgraphs/*/schema.graphqls"
)

// Load reads every subgraph's schema from the source tree, each behind the part that all share.
func Load(repository fs.FS) ([]Subgraph, error) {
	shared, err := fs.ReadFile(repository, sharedSchema)
	if err != nil {
		return nil, err
	}
	files, err := fs.Glob(repository, subgraphSchemas)
	if err != nil {
		return nil, err
	}
	if len(files) == 0 {
		return nil, fmt.Errorf("no file matches %s", subgraphSchemas)
	}
	subgraphs := make([]Subgraph, len(files))
	for i, file := range files {
		own, err := fs.ReadFile(repository, file)
		if err != nil {
			return nil, err
		}
		subgraphs[i] = Subgraph{Name: path.Base(path.Dir(file)), SDL: string(shared) + "\n" + string(own)}
	}
	return subgraphs, nil
}
