version: "2"

run:
  timeout: 15m

issues:
  max-issues-per-linter: 0
  max-same-issues: 0

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [madang]

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - durationcheck
    - errorlint
    - gocritic
    - misspell
    - modernize
    - nilnesserr
    - noctx
    - nolintlint
    - revive
    - rowserrcheck
    - unconvert
    - unparam
    - usestdlibvars
    - usetesting

  exclusions:
    # Only the "Code generated ... DO NOT EDIT." line counts: gqlgen's resolver files hold our code.
    generated: strict
    presets: [std-error-handling]
    paths: [node_modules]
    rules:
      # Models and resolvers mirror the schema, which is where they are described.
      - { path: ^subgraphs/\w+/api/, linters: [revive], text: "^exported:" }

  settings:
    nolintlint:
      require-explanation: true
      require-specific: true

    # Imports run one way. In a lax rule, the longest matching prefix decides.
    depguard:
      rules:
        # depguard cannot say "its own", so each subgraph has a rule, and one that lacks it is refused.
        new-subgraph:
          list-mode: lax
          files:
            - ${config-path}/subgraphs/*/**
            - "!${config-path}/subgraphs/{account,article,comment,follow,hot,internal,like,media,moderation,notification,read,search,timeline,view}/**"
          deny:
            - { pkg: madang/, desc: give this subgraph a rule in .golangci.yml }
        account:
          list-mode: lax
          files: ["${config-path}/subgraphs/account/**"]
          allow: [madang/subgraphs/account, madang/subgraphs/internal, madang/ent/accountdb, madang/graph, madang/contract, madang/internal]
          deny: &the-rest
            - { pkg: madang/, desc: "a subgraph imports only itself, its own database, graph, contract and internal" }
        article:
          list-mode: lax
          files: ["${config-path}/subgraphs/article/**"]
          allow: [madang/subgraphs/article, madang/subgraphs/internal, madang/ent/articledb, madang/graph, madang/contract, madang/internal]
          deny: *the-rest
        comment:
          list-mode: lax
          files: ["${config-path}/subgraphs/comment/**"]
          allow: [madang/subgraphs/comment, madang/subgraphs/internal, madang/ent/commentdb, madang/graph, madang/contract, madang/internal]
          deny: *the-rest
        follow:
          list-mode: lax
          files: ["${config-path}/subgraphs/follow/**"]
          allow: [madang/subgraphs/follow, madang/subgraphs/internal, madang/ent/followdb, madang/graph, madang/contract, madang/internal]
          deny: *the-rest
        hot:
          list-mode: lax
          files: ["${config-path}/subgraphs/hot/**"]
          allow: [madang/subgraphs/hot, madang/subgraphs/internal, madang/ent/hotdb, madang/graph, madang/contract, madang/internal]
          deny: *the-rest
        like:
          list-mode: lax
          files: ["${config-path}/subgraphs/like/**"]
          allow: [madang/subgraphs/like, madang/subgraphs/internal, madang/ent/likedb, madang/graph, madang/contract, madang/internal]
          deny: *the-rest
        media:
          list-mode: lax
          files: ["${config-path}/subgraphs/media/**"]
          allow: [madang/subgraphs/media, madang/subgraphs/internal, madang/ent/mediadb, madang/graph, madang/contract, madang/internal]
          deny: *the-rest
        moderation:
          list-mode: lax
          files: ["${config-path}/subgraphs/moderation/**"]
          allow: [madang/subgraphs/moderation, madang/subgraphs/internal, madang/ent/moderationdb, madang/graph, madang/contract, madang/internal]
          deny: *the-rest
        notification:
          list-mode: lax
          files: ["${config-path}/subgraphs/notification/**"]
          allow: [madang/subgraphs/notification, madang/subgraphs/internal, madang/ent/notificationdb, madang/graph, madang/contract, madang/internal]
          deny: *the-rest
        read:
          list-mode: lax
          files: ["${config-path}/subgraphs/read/**"]
          allow: [madang/subgraphs/read, madang/subgraphs/internal, madang/graph, madang/contract, madang/internal]
          deny: *the-rest
        search:
          list-mode: lax
          files: ["${config-path}/subgraphs/search/**"]
          allow: [madang/subgraphs/search, madang/subgraphs/internal, madang/graph, madang/contract, madang/internal]
          deny: *the-rest
        timeline:
          list-mode: lax
          files: ["${config-path}/subgraphs/timeline/**"]
          allow: [madang/subgraphs/timeline, madang/subgraphs/internal, madang/ent/timelinedb, madang/graph, madang/contract, madang/internal]
          deny: *the-rest
        view:
          list-mode: lax
          files: ["${config-path}/subgraphs/view/**"]
          allow: [madang/subgraphs/view, madang/subgraphs/internal, madang/ent/viewdb, madang/graph, madang/contract, madang/internal]
          deny: *the-rest
        hosttest:
          list-mode: lax
          files: ["${config-path}/subgraphs/internal/**"]
          allow: [madang/graph, madang/contract, madang/internal]
          deny:
            - { pkg: madang/, desc: what the tests of all subgraphs share cannot depend on one }

        gateway:
          list-mode: lax
          files: ["${config-path}/gateway/**"]
          deny:
            - { pkg: madang/subgraphs, desc: the gateway knows subgraphs only by their schemas }
            - { pkg: madang/ent, desc: &no-database the gateway has no database }
            - { pkg: entgo.io/ent, desc: *no-database }
            - { pkg: database/sql, desc: *no-database }
            - { pkg: github.com/go-sql-driver/mysql, desc: *no-database }
            - { pkg: modernc.org/sqlite, desc: *no-database }
        redis:
          list-mode: lax
          files: [$all, "!$test", "!${config-path}/{internal/cache/rediscache,internal/teststores,e2e/*,bench}/*"]
          deny:
            - pkg: github.com/redis/go-redis
              desc: its types take seconds to compile in each package that can reach them
            - { pkg: github.com/alicebob/miniredis, desc: it is a test double }
        engine:
          list-mode: lax
          files: [$all, "!${config-path}/gateway/engine/**"]
          deny:
            - pkg: github.com/wundergraph/graphql-go-tools
              desc: the planner stays behind gateway/engine, so that it can be replaced

        web:
          list-mode: lax
          files: ["${config-path}/web/**"]
          allow: [madang/web, madang/gateway, madang/contract, madang/internal]
          deny:
            - { pkg: madang/, desc: the web app knows the site only through the gateway }
        ent:
          list-mode: lax
          files: ["${config-path}/ent/**"]
          allow: [madang/ent, madang/internal/ids, madang/internal/store/sqldb, madang/contract/visibility]
          deny:
            - { pkg: madang/, desc: a model has no behaviour }
        internal:
          list-mode: lax
          files: ["${config-path}/internal/**"]
          allow: [madang/internal, madang/ent/basedb]
          deny:
            - { pkg: madang/, desc: internal knows no domain }
        graph:
          list-mode: lax
          files: ["${config-path}/graph/**"]
          allow: [madang/graph, madang/contract, madang/internal]
          deny: &not-shared
            - { pkg: madang/, desc: "what all subgraphs share cannot depend on one, on a database or on the gateway" }
            - { pkg: entgo.io/ent, desc: graph and contract have no database }
        contract:
          list-mode: lax
          files: ["${config-path}/contract/**"]
          allow: [madang/contract, madang/internal]
          deny: *not-shared
