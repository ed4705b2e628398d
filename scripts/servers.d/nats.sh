# shellcheck shell=bash disable=SC2154 # scripts/servers sets the shared variables
# NATS with JetStream, at the version that Madang embeds: alone, or as one of three nodes.

readonly nats_module=github.com/nats-io/nats-server/v2

nats_install() {
  local version
  version=$(go -C "$root" list -m -f '{{.Version}}' "$nats_module")
  nats_bin=$cache/nats-$version
  [[ -x $nats_bin/nats-server ]] && return
  say "building nats-server $version"
  GOBIN=$nats_bin go install "$nats_module@$version"
}

nats_port() { echo $((base_port + (node ? 20 + node : 2))); }

# nats_nodes OFFSET prints the URLs of the three ports that follow it.
nats_nodes() { printf 'nats://127.0.0.1:%d,nats://127.0.0.1:%d,nats://127.0.0.1:%d' $((base_port + $1 + 1)) $((base_port + $1 + 2)) $((base_port + $1 + 3)); }

nats_run() {
  local clustering=()
  if ((node)); then
    clustering=(--name "nats-$node" --cluster_name test --cluster "nats://127.0.0.1:$((base_port + 25 + node))" --routes "$(nats_nodes 25)")
  fi
  exec "$nats_bin/nats-server" --addr 127.0.0.1 --port "$(nats_port)" --jetstream --store_dir data "${clustering[@]}"
}

nats_ready() {
  local greeting
  read -r -t 2 greeting <"/dev/tcp/127.0.0.1/$(nats_port)" && [[ $greeting == *'"jetstream":true'* ]]
}

nats_env() {
  if ((node)); then
    echo "export MADANG_TEST_NATS='$(nats_nodes 20)'"
  else
    echo "export MADANG_TEST_NATS='nats://127.0.0.1:$(nats_port)'"
  fi
}
