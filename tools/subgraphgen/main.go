// Command subgraphgen runs gqlgen for one subgraph. It exists because gqlgen has no way to share one
// gqlgen.yml between several servers, and to add the writers of package graph/direct.
package main

import (
	"bytes"
	"go/format"
	"log"
	"os"
	"path/filepath"
	"regexp"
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
	// gqlgen loads the package, where the writers of the last schema might not compile.
	if err := os.RemoveAll(directFile); err != nil {
		return err
	}
	var writers directPlugin
	if err := api.Generate(settings, api.AddPlugin(&writers)); err != nil {
		return err
	}
	if err := amendModels(settings.Model.Filename); err != nil {
		return err
	}
	return amendExecutor(settings.Exec.Filename, writers.calls)
}

var (
	listCall      = regexp.MustCompile(`graphql\.MarshalSliceConcurrently\(ctx, len\(v\), 0, false,`)
	functionStart = regexp.MustCompile(`(?m)^func \(ec \*executionContext\) ([^(]+)\(.*\{\n`)
)

// amendModels writes enums without package fmt. Their names need no escaping.
func amendModels(models string) error {
	source, err := os.ReadFile(models)
	if err != nil {
		return err
	}
	source = bytes.ReplaceAll(source, []byte("fmt.Fprint(w, strconv.Quote(e.String()))"), []byte("io.WriteString(w, `\"`+e.String()+`\"`)"))
	return os.WriteFile(models, source, 0o644)
}

// amendExecutor changes what gqlgen has no setting for. Objects, lists and entities try package direct first,
// other lists are run by graph.MarshalList, and a subscription lets go of its buffer, which would stay as
// large as its largest message.
func amendExecutor(executor string, firstCalls map[string]string) error {
	source, err := os.ReadFile(executor)
	if err != nil {
		return err
	}
	source = functionStart.ReplaceAllFunc(source, func(start []byte) []byte {
		return []byte(string(start) + firstCalls[string(functionStart.FindSubmatch(start)[1])])
	})
	source = bytes.ReplaceAll(source, []byte("ec.__resolve_entities("), []byte("ec.resolveRepresentations("))
	source = listCall.ReplaceAll(source, []byte("graph.MarshalList(ctx, len(v),"))
	source = bytes.ReplaceAll(source, []byte("buf.Reset()"), []byte("buf = bytes.Buffer{}"))
	// Formatting sorts the imports in, or drops them as repeats.
	source, err = format.Source(bytes.Replace(source, []byte("import (\n"), []byte("import (\n\"madang/graph\"\n\"madang/graph/direct\"\n"), 1))
	if err != nil {
		return err
	}
	return os.WriteFile(executor, source, 0o644)
}
