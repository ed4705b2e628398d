# Madang as separate services, on MySQL, Redis, NATS, Cassandra, OpenSearch and SeaweedFS. Set three
# secrets, in the environment or in .env:
#
#   MADANG_MYSQL_PASSWORD=... MADANG_ADMIN_PASSWORD=... MADANG_SECRET=$(openssl rand -hex 32)
#   docker compose up --build --wait
#
# It answers on 127.0.0.1:8080, for a proxy that ends TLS. MADANG_PUBLISH names another address.
name: madang

x-health: &health
  interval: 5s
  timeout: 3s
  retries: 5
  start_period: 2m

x-shared: &shared
  MADANG_SECRET: ${MADANG_SECRET:?choose one of 32 characters or more}
  MADANG_PEERS: http://{name}:8081
  MADANG_PRIVATE_LISTEN: 0.0.0.0:8081
  MADANG_METRICS_LISTEN: 0.0.0.0:9090
  MADANG_REDIS: redis://redis:6379
  MADANG_TIME_ZONE: ${MADANG_TIME_ZONE:-UTC}

x-stores: &stores
  <<: *shared
  MADANG_MYSQL: madang:${MADANG_MYSQL_PASSWORD:?choose one}@tcp(mysql:3306)/
  MADANG_NATS: nats://nats:4222
  MADANG_CASSANDRA: cassandra:9042
  MADANG_OPENSEARCH: http://opensearch:9200
  MADANG_S3: http://madang:not-secret@seaweedfs:8333/madang

# For the services that send mail: see docs/mail.md.
x-mail: &mail
  MADANG_SMTP: ${MADANG_SMTP:-}
  MADANG_MAIL_FROM: ${MADANG_MAIL_FROM:-}
  MADANG_PUBLIC_URL: ${MADANG_PUBLIC_URL:-}
  # Trusted besides the image's authorities. It is empty unless the profile mailpit has run.
  SSL_CERT_DIR: /mailpit/certificate

x-sender: &sender
  networks: [private, mail]
  volumes: ["mailpit-certificate:/mailpit/certificate:ro"]

x-service: &service
  build: .
  restart: unless-stopped
  environment: *stores
  networks: [private]
  read_only: true
  cap_drop: [ALL]
  stop_grace_period: 30s
  depends_on: &after-stores
    mysql: { condition: service_healthy }
    redis: { condition: service_healthy }
    nats: { condition: service_healthy }
  healthcheck:
    <<: *health
    test: [CMD, wget, -qO, /dev/null, "http://127.0.0.1:8081/readyz"]

services:
  gateway:
    <<: *service
    command: [serve, gateway]
    environment:
      <<: *shared
      MADANG_LISTEN: 0.0.0.0:8080
      MADANG_TRUSTED_PROXIES: ${MADANG_TRUSTED_PROXIES:-}
    ports: ["${MADANG_PUBLISH:-127.0.0.1:8080}:8080"]
    networks: [default, private]
    depends_on:
      redis: { condition: service_healthy }

  account:
    <<: [*sender, *service]
    command: [serve, account]
    environment:
      <<: [*stores, *mail]
      MADANG_SITE_NAME: ${MADANG_SITE_NAME:-Madang}
      MADANG_ADMIN_PASSWORD: ${MADANG_ADMIN_PASSWORD:?choose one}

  article: { <<: *service, command: [serve, article] }
  comment: { <<: *service, command: [serve, comment] }
  like: { <<: *service, command: [serve, like] }
  view: { <<: *service, command: [serve, view] }
  hot: { <<: *service, command: [serve, hot] }
  follow: { <<: *service, command: [serve, follow] }
  moderation: { <<: *service, command: [serve, moderation] }
  notification: { <<: [*sender, *service], command: [serve, notification], environment: { <<: [*stores, *mail] } }
  read: { <<: *service, command: [serve, read] }
  search: { <<: *service, command: [serve, search] }

  media:
    <<: *service
    command: [serve, media]
    # An upload waits in a temporary file until it is decoded.
    volumes: [/tmp]

  timeline:
    <<: *service
    command: [serve, timeline]
    depends_on:
      <<: *after-stores
      cassandra: { condition: service_healthy }
      seaweedfs: { condition: service_healthy }

  mysql:
    image: mysql:8.4.2
    restart: unless-stopped
    environment:
      MYSQL_RANDOM_ROOT_PASSWORD: "yes"
      MYSQL_USER: madang
      MYSQL_PASSWORD: ${MADANG_MYSQL_PASSWORD:?choose one}
    # Each subgraph has a pool of its own, and together they can pass the default of 151.
    command: [--max-connections=500]
    configs: [{ source: mysql-grant, target: /docker-entrypoint-initdb.d/grant.sql }]
    volumes: ["mysql:/var/lib/mysql"]
    networks: [private]
    stop_grace_period: 1m
    healthcheck:
      <<: *health
      # Over TCP, because the temporary server of the first start already answers on the socket.
      test: [CMD, mysqladmin, ping, --host=127.0.0.1, --silent]

  redis:
    image: redis:8.8.0-alpine
    restart: unless-stopped
    # No volume: Madang refills an empty Redis, and would discard an old snapshot.
    # Without a limit it grows until it is killed. The policy spares unsaved views, which have no TTL.
    command: [redis-server, --save, "", --maxmemory, "${MADANG_REDIS_MEMORY:-512mb}", --maxmemory-policy, volatile-lru]
    networks: [private]
    healthcheck:
      <<: *health
      test: [CMD, redis-cli, -e, ping]

  nats:
    image: nats:2.15.3-alpine
    restart: unless-stopped
    command: [nats-server, --config, /etc/nats/madang.conf]
    configs: [{ source: nats, target: /etc/nats/madang.conf }]
    volumes: ["nats:/data"]
    networks: [private]
    healthcheck:
      <<: *health
      test: [CMD, wget, -qO, /dev/null, "http://127.0.0.1:8222/healthz"]

  cassandra:
    image: cassandra:5.0.9
    restart: unless-stopped
    environment:
      # Left alone, it takes up to half of the machine's memory.
      MAX_HEAP_SIZE: 1G
      HEAP_NEWSIZE: 256M
    # With one replica, a write must be on disk before its event is acknowledged.
    command:
      - bash
      - -c
      - >-
        sed -i -e 's/^commitlog_sync:.*/commitlog_sync: batch/' -e '/^commitlog_sync_period:/d'
        /etc/cassandra/cassandra.yaml && exec docker-entrypoint.sh cassandra -f
    volumes: ["cassandra:/var/lib/cassandra"]
    networks: [private]
    stop_grace_period: 1m
    healthcheck:
      <<: *health
      # The port for clients is the last thing that it opens.
      test: [CMD, bash, -c, ": </dev/tcp/127.0.0.1/9042"]

  opensearch:
    image: opensearchproject/opensearch:3.5.0
    restart: unless-stopped
    environment:
      discovery.type: single-node
      DISABLE_SECURITY_PLUGIN: "true"
      DISABLE_INSTALL_DEMO_CONFIG: "true"
      OPENSEARCH_JAVA_OPTS: -Xms512m -Xmx512m
    volumes: ["opensearch:/usr/share/opensearch/data"]
    networks: [private]
    stop_grace_period: 1m
    healthcheck:
      <<: *health
      test: [CMD, curl, -fso, /dev/null, "http://127.0.0.1:9200/_cluster/health"]

  seaweedfs:
    image: chrislusf/seaweedfs:4.18
    restart: unless-stopped
    command: [server, -dir=/data, -ip=seaweedfs, -ip.bind=0.0.0.0, -s3, -master.telemetry=false, -master.volumeSizeLimitMB=1024, -volume.max=0]
    # It wants keys for writes. What protects it is the private network.
    environment: { AWS_ACCESS_KEY_ID: madang, AWS_SECRET_ACCESS_KEY: not-secret }
    volumes: ["seaweedfs:/data"]
    networks: [private]
    healthcheck:
      <<: *health
      test: [CMD, wget, -qO, /dev/null, "http://127.0.0.1:8333/healthz"]

  # Shows the site's mail on 127.0.0.1:8025, and passes none on.
  mailpit:
    image: axllent/mailpit:v1.30.1
    profiles: [mailpit]
    restart: unless-stopped
    command:
      - --disable-version-check
      - --smtp-tls-cert=/mailpit/certificate/mailpit.pem
      - --smtp-tls-key=/mailpit/key/mailpit.pem
    ports: ["127.0.0.1:8025:8025"]
    networks: [mail]
    volumes: &mailpit-volumes ["mailpit-certificate:/mailpit/certificate", "mailpit-key:/mailpit/key"]
    depends_on:
      mailpit-certificate: { condition: service_completed_successfully }

  # Madang sends no mail to another host without TLS. MySQL's image is here anyway, and has openssl.
  mailpit-certificate:
    image: mysql:8.4.2
    profiles: [mailpit]
    entrypoint: [sh, -c]
    command:
      - >-
        test -s /mailpit/certificate/mailpit.pem ||
        openssl req -x509 -newkey rsa:2048 -nodes -days 3650 -subj /CN=mailpit -config /dev/null
        -addext subjectAltName=DNS:mailpit -addext basicConstraints=critical,CA:FALSE
        -keyout /mailpit/key/mailpit.pem -out /mailpit/certificate/mailpit.pem
    network_mode: none
    volumes: *mailpit-volumes

configs:
  mysql-grant:
    content: |
      -- Madang creates a database for each subgraph by itself.
      GRANT ALL ON `madang\_%`.* TO 'madang'@'%';
  nats:
    content: |
      http: 127.0.0.1:8222
      jetstream {
        store_dir: /data
        # An outbox row is deleted once JetStream has the event, so by then it must be on disk.
        sync_interval: always
      }

networks:
  # Redis, NATS, Cassandra, OpenSearch and SeaweedFS have no secret password, so only Madang is on their network.
  private: { internal: true }
  # The way out to a mail server.
  mail:

volumes:
  mysql:
  nats:
  cassandra:
  opensearch:
  seaweedfs:
  mailpit-certificate:
  mailpit-key:
