package engine

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/formatter"
	datasource "github.com/wundergraph/graphql-go-tools/v2/pkg/engine/datasource/graphql_datasource"
	wgplan "github.com/wundergraph/graphql-go-tools/v2/pkg/engine/plan"

	"madang/gateway/compose"
)

// plannerConfig describes the subgraphs in the planner's terms.
func plannerConfig(super *compose.Supergraph, sdl string) (wgplan.Configuration, error) {
	// The planner checks each fetch against its subgraph's schema. The public schema serves for all,
	// since the metadata already says who answers what.
	schema, err := datasource.NewSchemaConfiguration(sdl,
		&datasource.FederationConfiguration{Enabled: true, ServiceSDL: entitySDL(super)})
	if err != nil {
		return wgplan.Configuration{}, fmt.Errorf("describe the schema to the planner: %w", err)
	}
	config := wgplan.Configuration{Fields: fieldArguments(super.Schema), DisableResolveFieldPositions: true}
	for _, name := range slices.Sorted(maps.Keys(super.Shares)) {
		source, err := dataSource(name, schema, metadata(super, super.Shares[name]))
		if err != nil {
			return wgplan.Configuration{}, fmt.Errorf("describe %s to the planner: %w", name, err)
		}
		config.DataSources = append(config.DataSources, source)
	}
	return config, nil
}

// dataSource has no HTTP client, as the library never fetches. Its "URL" is the subgraph's name,
// which is how a planned fetch says where it goes.
func dataSource(name string, schema *datasource.SchemaConfiguration, owns *wgplan.DataSourceMetadata) (wgplan.DataSource, error) {
	config, err := datasource.NewConfiguration(datasource.ConfigurationInput{
		Fetch:               &datasource.FetchConfiguration{URL: name},
		Subscription:        &datasource.SubscriptionConfiguration{URL: name},
		SchemaConfiguration: schema,
	})
	if err != nil {
		return nil, err
	}
	return wgplan.NewDataSourceConfiguration(name, &datasource.Factory[datasource.Configuration]{}, owns, config)
}

func metadata(super *compose.Supergraph, shares []compose.Share) *wgplan.DataSourceMetadata {
	var owns wgplan.DataSourceMetadata
	roots := []*ast.Definition{super.Schema.Query, super.Schema.Mutation, super.Schema.Subscription}
	for _, share := range shares {
		node := wgplan.TypeField{TypeName: share.Type, FieldNames: share.Fields, ExternalFieldNames: share.External}
		if share.Key != nil || slices.Contains(roots, super.Schema.Types[share.Type]) {
			owns.RootNodes = append(owns.RootNodes, node)
		} else {
			owns.ChildNodes = append(owns.ChildNodes, node)
		}
		if share.Key != nil {
			owns.Keys = append(owns.Keys, wgplan.FederationFieldConfiguration{
				TypeName: share.Type, SelectionSet: strings.Join(share.Key, " "), DisableEntityResolver: !share.Resolvable,
			})
		}
		for field, provided := range share.Provides {
			owns.Provides = append(owns.Provides, wgplan.FederationFieldConfiguration{
				TypeName: share.Type, FieldName: field, SelectionSet: provided,
			})
		}
	}
	return &owns
}

// fieldArguments lists every argument, because the planner drops those that it was not told of.
func fieldArguments(schema *ast.Schema) wgplan.FieldConfigurations {
	var fields wgplan.FieldConfigurations
	for _, definition := range schema.Types {
		for _, field := range definition.Fields {
			config := wgplan.FieldConfiguration{TypeName: definition.Name, FieldName: field.Name}
			for _, arg := range field.Arguments {
				config.Arguments = append(config.Arguments,
					wgplan.ArgumentConfiguration{Name: arg.Name, SourceType: wgplan.FieldArgumentSource})
			}
			if config.Arguments != nil {
				fields = append(fields, config)
			}
		}
	}
	return fields
}

func bareSDL(schema *ast.Schema) string {
	var sdl strings.Builder
	formatter.NewFormatter(&sdl, formatter.WithoutDescription()).FormatSchema(schema)
	return sdl.String()
}

// entitySDL names the entities, from which the library makes the union behind _entities.
func entitySDL(super *compose.Supergraph) string {
	var sdl strings.Builder
	sdl.WriteString("scalar _Any\n")
	for name, key := range super.Keys {
		fmt.Fprintf(&sdl, "type %s @key(fields: %q)\n", name, strings.Join(key, " "))
	}
	return sdl.String()
}
