# shellcheck shell=bash disable=SC2154 # scripts/servers sets the shared variables
# MySQL, with a root user that has no password.

readonly mysql_version=8.4

mysql_install() { install_conda "mysql-$mysql_version" "mysql-server=$mysql_version"; }

mysql_port() { echo "$base_port"; }

mysql_run() {
  local mysqld=("$cache/mysql-$mysql_version/bin/mysqld" --no-defaults --datadir="$PWD/data")
  if ((EUID == 0)); then mysqld+=(--user=root); fi
  "${mysqld[@]}" --initialize-insecure
  # The socket's path is relative to the data folder, since an absolute one can pass the 107-byte limit.
  exec "${mysqld[@]}" --bind-address=127.0.0.1 --port="$(mysql_port)" --socket=mysql.sock \
    --mysqlx=OFF --skip-log-bin --max-connections=1000
}

# The port opens a moment before the server is ready, but the greeting is sent only after.
mysql_ready() { read -r -t 2 -n 1 <"/dev/tcp/127.0.0.1/$(mysql_port)"; }

mysql_env() { echo "export MADANG_TEST_MYSQL='root@tcp(127.0.0.1:$(mysql_port))/'"; }
