# shellcheck shell=bash
# What .ci/run and .ci/full share: timed steps, scratch folders, servers, and the ways to run tests.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

readonly shared=../shared

# SQLite, which is C turned into Go, miniredis's Lua and password hashing would take most of the race
# detector's time, and share no memory with Madang.
# shellcheck disable=SC2034 # The scripts that source this use it.
readonly race=(-race -gcflags={modernc.org/{sqlite/lib,libc},github.com/yuin/gopher-lua/...,golang.org/x/crypto/{argon2,blake2b}}"=-race=false")

# The caller's settings must not turn a run on the embedded stores into one on their own servers.
unset "${!MADANG_@}"
# Without the checkout's path in them, compiled packages serve every checkout.
export GOFLAGS="-trimpath -buildvcs=false"

scratch=$(mktemp -d)
# No test cuts the power, so the stores' data can stay in memory, where syncing it costs nothing.
memory=$(mktemp -d -p /dev/shm)
chmod 711 "$memory" # OpenSearch does not run as root.
export MADANG_SERVERS_DIR=$memory/servers MADANG_SERVERS_PORT=${CI_SERVERS_PORT:-14200}

timings=()
current=
declare -A ahead

finish() {
  local status=$? group
  for group in "${ahead[@]}"; do kill -- "-$group" 2>/dev/null || true; done
  if scripts/servers stop; then rm -rf "$scratch" "$memory"; else status=1; fi
  printf '\n'
  printf '%s\n' "${timings[@]}"
  printf '%5d s  in all\n' "$SECONDS"
  [[ -z $current ]] || echo "FAILED: $current"
  exit "$status"
}
trap finish EXIT
trap 'exit 130' INT TERM

# step TITLE COMMAND... runs the command in a subshell, so that what it exports ends with it.
step() {
  local began=$SECONDS
  current=$1
  printf '\n==> %s\n' "$current"
  ("${@:2}")
  timings+=("$(printf '%5d s  %s' $((SECONDS - began)) "$current")")
  current=
}

# begin NAME COMMAND... runs a slow build in the time that the steps leave idle. await NAME waits for it.
begin() {
  set -m
  nice -n 19 "${@:2}" </dev/null >"$scratch/$1.log" 2>&1 &
  set +m
  ahead[$1]=$!
}

await() {
  local began=$SECONDS
  current="wait for $1"
  wait "${ahead[$1]}" || { cat "$scratch/$1.log" && return 1; }
  unset "ahead[$1]"
  timings+=("$(printf '%5d s  %s' $((SECONDS - began)) "$current")")
  current=
}

# on SERVERS COMMAND... points tests at the cluster, at the servers that it names, or with '' at the single servers.
on() {
  local exports names
  read -ra names <<<"$1"
  exports=$(scripts/servers env "${names[@]}")
  eval "$exports"
  "${@:2}"
}

# golangci-lint has run vet already. Go's cache skips a package whose tests did not look at the stores.
run_tests() { TMPDIR=$memory go test -vet=off -timeout 20m -parallel 3 "$@"; }

install_chromium() {
  command -v chromium >/dev/null && return
  apt-get update -qq
  DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends chromium fonts-noto-cjk >/dev/null
}

# tests_in FILE... prints a pattern that matches their tests.
tests_in() { grep -ohP '^func \KTest\w+' "$@" | paste -sd '|' | sed 's/.*/^(&)$/'; }

# test_upgrade builds the last release from git history, the first time.
test_upgrade() { MADANG_UPGRADE=1 run_tests -count=1 ./e2e/upgrade "$@"; }

# in_new_namespace COMMAND... points Madang itself at empty databases, keys and streams.
in_new_namespace() {
  MADANG_MYSQL=$MADANG_TEST_MYSQL MADANG_REDIS=$MADANG_TEST_REDIS MADANG_NATS=$MADANG_TEST_NATS \
    MADANG_NAMESPACE=ci_$BASHPID "$@"
}

replay() { timeout 10m python3 -B "$shared/checks/replay.py" "$shared/data/$1.jsonl"; }

search() { timeout 10m python3 -B "$shared/checks/search.py" "$shared/data/$1.jsonl" "$2"; }

with_opensearch() { MADANG_OPENSEARCH=$MADANG_TEST_OPENSEARCH MADANG_NAMESPACE=ci_$BASHPID "$@"; }

with_cassandra() { MADANG_CASSANDRA=$MADANG_TEST_CASSANDRA "$@"; }

timelines() { timeout 10m python3 -B "$shared/checks/timelines.py" "$shared/data/friends-reed98.txt" "$1"; }

# moderation SEED... runs the seeds side by side, as each mostly waits.
moderation() {
  local seed run runs=() status=0
  for seed; do
    timeout 10m python3 -B "$shared/checks/moderation.py" "$seed" &
    runs+=($!)
  done
  for run in "${runs[@]}"; do wait "$run" || status=1; done
  return "$status"
}
