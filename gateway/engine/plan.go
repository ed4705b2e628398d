package engine

import (
	"encoding/json"
	"fmt"
	"slices"

	"github.com/tidwall/gjson"
	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/parser"
	wgplan "github.com/wundergraph/graphql-go-tools/v2/pkg/engine/plan"
	"github.com/wundergraph/graphql-go-tools/v2/pkg/engine/resolve"
)

const (
	entitiesField           = "_entities"
	representationsVariable = "representations"
)

// plan is the fetches that answer a step. It never changes, and requests share it.
type plan struct {
	// stream is the request that a subscription opens. Its waves then run for each event.
	stream *fetch
	// waves run in order, and the fetches of one wave run together.
	waves [][]*fetch
}

// fetch is one request to one subgraph.
type fetch struct {
	subgraph string
	// query is the operation as a JSON string.
	query     []byte
	variables []string
	// path leads to the objects that it adds fields to. Lists on the way take no element of it.
	path []string
	// entity is the type of those objects, and is empty at the root.
	entity string
	fields []string
}

// pending is a fetch that has no wave yet.
type pending struct {
	*fetch
	resolve.FetchDependencies
}

// translate takes from the library's plan what is needed to run it.
func translate(planned wgplan.Plan) (*plan, error) {
	var (
		made     plan
		response *resolve.GraphQLResponse
		err      error
	)
	switch p := planned.(type) {
	case *wgplan.SynchronousResponsePlan:
		response = p.Response
	case *wgplan.SubscriptionResponsePlan:
		response = p.Response.Response
		if made.stream, err = readFetch(string(p.Response.Trigger.Input), nil); err != nil {
			return nil, err
		}
	default:
		return nil, fmt.Errorf("unexpected plan %T", planned)
	}
	fetches, err := fetchesUnder(response.Data, nil)
	if err != nil {
		return nil, err
	}
	made.waves, err = schedule(fetches)
	return &made, err
}

func fetchesUnder(node resolve.Node, path []string) ([]pending, error) {
	path = slices.Concat(path, node.NodePath())
	if list, ok := node.(*resolve.Array); ok {
		return fetchesUnder(list.Item, path)
	}
	object, ok := node.(*resolve.Object)
	if !ok {
		return nil, nil
	}
	var found []pending
	for _, planned := range object.Fetches {
		single, ok := planned.(*resolve.SingleFetch)
		if !ok {
			return nil, fmt.Errorf("unexpected fetch %T", planned)
		}
		f, err := readFetch(single.Input, path)
		if err != nil {
			return nil, err
		}
		found = append(found, pending{f, single.FetchDependencies})
	}
	for _, field := range object.Fields {
		deeper, err := fetchesUnder(field.Value, path)
		if err != nil {
			return nil, err
		}
		found = append(found, deeper...)
	}
	return found, nil
}

// readFetch reads the library's request template, which is JSON but for its placeholders.
func readFetch(template string, path []string) (*fetch, error) {
	query := gjson.Get(template, "body.query").String()
	document, err := parser.ParseQuery(&ast.Source{Input: query})
	if err != nil || len(document.Operations) != 1 {
		return nil, fmt.Errorf("unexpected request %s", template)
	}
	f := &fetch{subgraph: gjson.Get(template, "url").String(), path: path}
	if f.query, err = json.Marshal(query); err != nil {
		return nil, err
	}
	for _, definition := range document.Operations[0].VariableDefinitions {
		if definition.Variable != representationsVariable {
			f.variables = append(f.variables, definition.Variable)
		}
	}
	f.readFields(document.Operations[0].SelectionSet)
	return f, nil
}

func (f *fetch) readFields(selections ast.SelectionSet) {
	for _, selection := range selections {
		switch s := selection.(type) {
		case *ast.InlineFragment:
			f.entity = s.TypeCondition
			f.readFields(s.SelectionSet)
		case *ast.Field:
			if s.Name == entitiesField {
				f.readFields(s.SelectionSet)
			} else if s.Name != typenameField {
				f.fields = append(f.fields, s.Alias)
			}
		}
	}
}

// schedule puts each fetch in the first wave after those that it depends on.
func schedule(waiting []pending) ([][]*fetch, error) {
	var waves [][]*fetch
	for len(waiting) > 0 {
		var (
			wave  []*fetch
			later []pending
		)
		for _, p := range waiting {
			if slices.ContainsFunc(waiting, p.dependsOn) {
				later = append(later, p)
			} else {
				wave = append(wave, p.fetch)
			}
		}
		if wave == nil {
			return nil, fmt.Errorf("%d fetches wait for each other", len(waiting))
		}
		waves, waiting = append(waves, wave), later
	}
	return waves, nil
}

func (p pending) dependsOn(other pending) bool {
	return p.FetchID != other.FetchID && slices.Contains(p.DependsOnFetchIDs, other.FetchID)
}
