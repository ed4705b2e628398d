# shellcheck shell=bash disable=SC2154 # scripts/servers sets the shared variables
# Mailpit, an SMTP server that shows its mail over HTTP and passes none on. It insists on STARTTLS, with a
# certificate of its own making, and refuses every address outside .example.

readonly mailpit_version=1.30

mailpit_install() { install_conda "mailpit-$mailpit_version" "mailpit=$mailpit_version"; }

mailpit_port() { echo $((base_port + 10)); }

mailpit_web_port() { echo $((base_port + 9)); }

mailpit_run() {
  exec "$cache/mailpit-$mailpit_version/bin/mailpit" --database mail.db --disable-version-check --smtp-disable-rdns \
    --smtp "127.0.0.1:$(mailpit_port)" --listen "127.0.0.1:$(mailpit_web_port)" \
    --smtp-tls-cert sans:localhost --smtp-tls-key sans:localhost --smtp-require-starttls \
    --smtp-auth-accept-any --smtp-allowed-recipients '(?i)\.example$'
}

mailpit_ready() { port_open "$(mailpit_port)" && port_open "$(mailpit_web_port)"; }

mailpit_env() {
  echo "export MADANG_TEST_SMTP='smtp://madang:any@127.0.0.1:$(mailpit_port)'"
  echo "export MADANG_TEST_MAILPIT='http://127.0.0.1:$(mailpit_web_port)'"
}
