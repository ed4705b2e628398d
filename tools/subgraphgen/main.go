// Command subgraphgen runs gqlgen for one subgraph. It exists because gqlgen has no way to share one
// gqlgen.yml between several servers.
package main

import (
	"log"
	"os"
	"path/filepath"
	"strings"

	"github.com/99designs/gqlgen/api"
	"github.com/99designs/gqlgen/codegen/config"
)

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: go -C tools run ./subgraphgen SUBGRAPH")
	}
	if err := generate(os.Args[1]); err != nil {
		log.Fatal(err)
	}
}

func generate(subgraph string) error {
	if err := os.Chdir(filepath.Join("..", "subgraphs", subgraph, "api")); err != nil {
		return err
	}
	shared, err := os.ReadFile("../../../gqlgen.yml")
	if err != nil {
		return err
	}
	settings, err := config.ReadConfig(strings.NewReader(strings.ReplaceAll(string(shared), "SUBGRAPH", subgraph)))
	if err != nil {
		return err
	}
	return api.Generate(settings)
}
