# shellcheck shell=bash disable=SC2154 # scripts/servers sets the shared variables
# Redis, in memory only.

readonly redis_version=8
readonly redis_bin=$cache/redis-$redis_version/bin

redis_install() { install_conda "redis-$redis_version" "redis-server=$redis_version"; }

redis_port() { echo $((base_port + 1)); }

redis_run() { exec "$redis_bin/redis-server" --bind 127.0.0.1 --port "$(redis_port)" --save ''; }

redis_ready() { [[ $("$redis_bin/redis-cli" -t 2 -h 127.0.0.1 -p "$(redis_port)" ping) == PONG ]]; }

redis_env() { echo "export MADANG_TEST_REDIS='redis://127.0.0.1:$(redis_port)'"; }
