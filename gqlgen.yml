# gqlgen's settings for every subgraph. tools/subgraphgen reads this once for each, from that
# subgraph's api folder and with SUBGRAPH replaced by its name.
schema:
  - ../../../graph/shared.graphqls
  - ../schema.graphqls

exec:
  filename: executor.gen.go
  package: api
model:
  filename: models.gen.go
  package: api
federation:
  filename: federation.gen.go
  package: api
  version: 2
  options:
    entity_resolver_multi: true

# There is no resolver section: resolvers are ordinary files, which the compiler holds to the
# generated interfaces.

# A type that is written by hand, under its schema name, is used in place of a generated one.
autobind:
  - madang/graph
  - madang/subgraphs/SUBGRAPH/api

models:
  ID:
    model: github.com/99designs/gqlgen/graphql.String
  Int:
    model: github.com/99designs/gqlgen/graphql.Int
  Audience:
    model: madang/graph.Audience
  PostState:
    model: madang/graph.PostState
  Date:
    model: madang/graph.Date
  DateTime:
    model: madang/graph.DateTime

# These are for the gateway, so a subgraph has no code for them.
directives:
  listSize: { skip_runtime: true }
  cost: { skip_runtime: true }
  rateLimit: { skip_runtime: true }
  hashesPassword: { skip_runtime: true }

omit_complexity: true
omit_getters: true
omit_root_models: true
omit_gqlgen_version_in_file_notice: true
skip_mod_tidy: true
skip_validation: true
