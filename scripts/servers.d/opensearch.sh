# shellcheck shell=bash disable=SC2154 # scripts/servers sets the shared variables
# OpenSearch: one node with a small heap and no plug-ins, on the Java that its package brings.

readonly opensearch_version=3.5.0
readonly opensearch_dir=$cache/opensearch-$opensearch_version

opensearch_install() { install_conda "opensearch-$opensearch_version" "opensearch=$opensearch_version"; }

opensearch_port() { echo $((base_port + 14)); }

opensearch_config() {
  cat <<END
discovery.type: single-node
network.host: 127.0.0.1
http.port: $(opensearch_port)
transport.port: $((base_port + 15))
cluster.routing.allocation.disk.threshold_enabled: false
END
}

opensearch_run() {
  local package=$opensearch_dir/libexec/opensearch java=$opensearch_dir/lib/jvm as=()
  mkdir -p config modules plugins tmp
  opensearch_config >config/opensearch.yml
  printf '%s\n' appender.out.type=Console appender.out.name=out rootLogger.level=warn rootLogger.appenderRef.out.ref=out >config/log4j2.properties
  # Madang needs only these modules, and each one slows the start.
  cp -R "$package"/{agent,lib} .
  cp -R "$package"/modules/{parent-join,transport-netty4} modules
  # It refuses to run as root, and the other user may not reach the cache.
  if ((EUID == 0)); then
    as=(setpriv --reuid=nobody --regid=nogroup --clear-groups)
    cp -RL "$java" .
    java=$PWD/jvm
    chown -R nobody .
    "${as[@]}" test -w "$PWD" || die "OpenSearch runs as the user nobody, who must be able to reach MADANG_SERVERS_DIR"
  fi
  exec "${as[@]}" "$java/bin/java" -Xms512m -Xmx512m -XX:+UseSerialGC -XX:TieredStopAtLevel=1 -javaagent:agent/opensearch-agent.jar \
    --enable-native-access=ALL-UNNAMED -Djava.io.tmpdir="$PWD/tmp" -Dlog4j2.disable.jmx=true \
    -Dopensearch.path.home="$PWD" -Dopensearch.path.conf="$PWD/config" -Dopensearch.distribution.type=tar \
    -cp 'lib/*' org.opensearch.bootstrap.OpenSearch
}

opensearch_ready() {
  curl --silent --fail --noproxy '*' --max-time 2 --output /dev/null "http://127.0.0.1:$(opensearch_port)/_cluster/health"
}

opensearch_env() {
  echo "export MADANG_TEST_OPENSEARCH='http://127.0.0.1:$(opensearch_port)' MADANG_TEST_OPENSEARCH_DATA='$state/opensearch/data'"
}
