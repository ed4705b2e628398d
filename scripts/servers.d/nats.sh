# shellcheck shell=bash disable=SC2154 # scripts/servers sets the shared variables
# NATS with JetStream, at the version that Madang embeds.

readonly nats_module=github.com/nats-io/nats-server/v2

nats_install() {
  local version
  version=$(go -C "$root" list -m -f '{{.Version}}' "$nats_module")
  nats_bin=$cache/nats-$version
  [[ -x $nats_bin/nats-server ]] && return
  say "building nats-server $version"
  GOBIN=$nats_bin go install "$nats_module@$version"
}

nats_port() { echo $((base_port + 2)); }

nats_run() { exec "$nats_bin/nats-server" --addr 127.0.0.1 --port "$(nats_port)" --jetstream --store_dir data; }

nats_ready() {
  local greeting
  read -r -t 2 greeting <"/dev/tcp/127.0.0.1/$(nats_port)" && [[ $greeting == *'"jetstream":true'* ]]
}

nats_env() { echo "export MADANG_TEST_NATS='nats://127.0.0.1:$(nats_port)'"; }
