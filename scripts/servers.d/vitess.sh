# shellcheck shell=bash disable=SC2154 # scripts/servers sets the shared variables
# Vitess in one process, on the MySQL server beside it. Sharded keyspaces cannot be made on the fly,
# so it has a few lots of them, and each test borrows one.

readonly vitess_version=v0.24.4
readonly vitess_dir=$cache/vitess-$vitess_version
readonly vitess_lots=(lot1 lot2 lot3 lot4)

vitess_install() {
  [[ -x $vitess_dir/vtcombo && -x $vitess_dir/vtctldclient ]] && return
  say "building Vitess $vitess_version, which takes some minutes"
  # go install refuses the module for its exclude directive. Without inlining it compiles faster.
  go -C / mod download "vitess.io/vitess@$vitess_version"
  CGO_ENABLED=0 go -C "$(go env GOMODCACHE)/vitess.io/vitess@$vitess_version" build \
    -gcflags='all=-l -dwarf=false' -ldflags=-s -o "$vitess_dir/" ./go/cmd/{vtcombo,vtctldclient}
}

vitess_port() { echo $((base_port + 5)); }

vitess_run() {
  local lot vschema keyspace shard shards topology='' as=()
  until mysql_ready 2>/dev/null; do sleep 0.2; done
  for lot in "${vitess_lots[@]}"; do
    for vschema in "$root"/deploy/vitess/*.json; do
      keyspace=${lot}_$(basename "$vschema" .json) shards=(0)
      install -D -m 644 "$vschema" "keyspaces/$keyspace/vschema.json"
      if grep -q '"sharded": true' "$vschema"; then shards=(-80 80-); fi
      topology+="keyspaces { name: '$keyspace' replica_count: 1 rdonly_count: -1"
      for shard in "${shards[@]}"; do
        topology+=" shards { name: '$shard' }"
        echo "DROP DATABASE IF EXISTS \`vt_${keyspace}_$shard\`; CREATE DATABASE \`vt_${keyspace}_$shard\`;"
      done
      topology+=' } '
    done
  done >databases.sql
  mysql_client <databases.sql
  # Vitess refuses to run as root. Its paths are relative, as the other user may not reach this folder.
  cp "$vitess_dir/vtcombo" vtcombo
  if ((EUID == 0)); then
    chown -R nobody .
    as=(setpriv --reuid=nobody --regid=nogroup --clear-groups)
  fi
  VTDATAROOT=. exec "${as[@]}" ./vtcombo --proto-topo "$topology" --schema-dir keyspaces --transaction-mode SINGLE \
    --db-host 127.0.0.1 --db-port "$(mysql_port)" --db-app-user root --db-dba-user root --db-allprivs-user root \
    --db-filtered-user root --db-repl-user root --db-appdebug-user root --mycnf-server-id 1 \
    --mysql-auth-server-impl none --mysql-server-bind-address 127.0.0.1 --mysql-server-port "$(vitess_port)" \
    --bind-address 127.0.0.1 --port $((base_port + 6)) --querylog-format json --querylog-buffer-size 10000 \
    --grpc-bind-address 127.0.0.1 --grpc-port $((base_port + 7)) --service-map grpc-vtctld \
    --tablet-types-to-wait PRIMARY --config-file-not-found-handling ignore --log-level warn \
    --queryserver-config-pool-size 8 --queryserver-config-transaction-cap 16 --queryserver-config-txpool-timeout 30s \
    --queryserver-config-idle-timeout 30s --queryserver-enable-online-ddl=false \
    --schema-change-signal=false --queryserver-config-schema-change-signal=false
}

vitess_ready() { read -r -t 2 -n 1 <"/dev/tcp/127.0.0.1/$(vitess_port)"; }

vitess_env() {
  echo "export MADANG_TEST_MYSQL='root@tcp(127.0.0.1:$(vitess_port))/'"
  echo "export MADANG_TEST_VITESS_LOTS='${vitess_lots[*]}' MADANG_TEST_VITESS_WEB='http://127.0.0.1:$((base_port + 6))'"
  echo "export MADANG_TEST_VTCTLD='127.0.0.1:$((base_port + 7))' MADANG_TEST_VTCTLDCLIENT='$vitess_dir/vtctldclient'"
}
