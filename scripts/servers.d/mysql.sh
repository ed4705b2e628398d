# shellcheck shell=bash disable=SC2154 # scripts/servers sets the shared variables
# MySQL, with a root user that has no password, and the user secured, who needs one and a certificate.

readonly mysql_version=8.4
readonly mysql_bin=$cache/mysql-$mysql_version/bin

mysql_install() { install_conda "mysql-$mysql_version" "mysql-server=$mysql_version" "mysql-client=$mysql_version"; }

mysql_port() { echo "$base_port"; }

mysql_client() { "$mysql_bin/mysql" --no-defaults --host=127.0.0.1 --port="$(mysql_port)" --user=root; }

mysql_run() {
  local mysqld=("$mysql_bin/mysqld" --no-defaults --datadir="$PWD/data")
  if ((EUID == 0)); then mysqld+=(--user=root); fi
  if [[ ! -d data ]]; then
    printf '%s\n' "CREATE USER secured IDENTIFIED BY 'p@ss' REQUIRE X509;" "GRANT ALL ON *.* TO secured;" >users.sql
    "${mysqld[@]}" --initialize-insecure --init-file="$PWD/users.sql"
    openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1 -keyout key.pem -out cert.pem
  fi
  # The lock names a killed server, which MySQL takes for live until it is reaped.
  rm -f data/mysql.sock.lock
  # The socket's path is relative to the data folder, since an absolute one can pass the 107-byte limit.
  exec "${mysqld[@]}" --bind-address=127.0.0.1 --port="$(mysql_port)" --socket=mysql.sock \
    --ssl-ca="$PWD/cert.pem" --ssl-cert="$PWD/cert.pem" --ssl-key="$PWD/key.pem" --mysqlx=OFF --skip-log-bin \
    --max-connections=2000 --performance-schema=OFF --innodb-buffer-pool-size="${MADANG_SERVERS_MYSQL_MEMORY:-256M}"
}

# The port opens a moment before the server is ready, but the greeting is sent only after.
mysql_ready() { read -r -t 2 -n 1 <"/dev/tcp/127.0.0.1/$(mysql_port)"; }

mysql_env() {
  echo "export MADANG_TEST_MYSQL='root@tcp(127.0.0.1:$(mysql_port))/'"
  echo "export MADANG_TEST_MYSQL_CERT='$state/mysql/cert.pem' MADANG_TEST_MYSQL_KEY='$state/mysql/key.pem'"
  echo "export MADANG_TEST_MYSQL_PROGRAMS='$mysql_bin'"
  echo "unset MADANG_TEST_VITESS_LOTS MADANG_TEST_VITESS_WEB"
}
