# shellcheck shell=bash disable=SC2154 # scripts/servers sets the shared variables
# A Cassandra that takes only TLS, a client certificate and a password. Its own certificate, for
# 127.0.0.1 and cassandra.test, is also the one that it accepts. The superuser is cassandra:cassandra.

cassandra_secured_install() { cassandra_install; }

cassandra_secured_port() { echo $((base_port + 8)); }

cassandra_secured_run() {
  if [[ ! -e cert.pem ]]; then
    openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1,DNS:cassandra.test \
      -keyout key.pem -out cert.pem
    cat key.pem cert.pem >identity.pem
  fi
  cassandra_config "$(cassandra_secured_port)" >cassandra.yaml
  cat >>cassandra.yaml <<END
authenticator: PasswordAuthenticator
authorizer: CassandraAuthorizer
permissions_validity: 0ms
client_encryption_options:
  enabled: true
  optional: false
  require_client_auth: true
  ssl_context_factory: { class_name: org.apache.cassandra.security.PEMBasedSslContextFactory }
  keystore: identity.pem
  truststore: cert.pem
END
  cassandra_exec
}

cassandra_secured_ready() { port_open "$(cassandra_secured_port)"; }

cassandra_secured_env() {
  echo "export MADANG_TEST_CASSANDRA_SECURED='127.0.0.1:$(cassandra_secured_port)' MADANG_TEST_CASSANDRA_KEYS='$state/cassandra_secured'"
}
