-- Each author's articles, kept for good.
CREATE TABLE IF NOT EXISTS {{keyspace}}.posts (
  owner   bigint,
  bucket  int,
  article bigint,
  board   bigint,
  author  bigint,
  PRIMARY KEY ((owner, bucket), article)
) WITH CLUSTERING ORDER BY (article DESC)
  AND ID = {{tableID "posts"}};

CREATE TABLE IF NOT EXISTS {{keyspace}}.post_buckets (
  owner  bigint,
  bucket int,
  PRIMARY KEY (owner, bucket)
) WITH CLUSTERING ORDER BY (bucket DESC)
  AND ID = {{tableID "post_buckets"}};

-- Each reader's home timeline. Its rows expire.
CREATE TABLE IF NOT EXISTS {{keyspace}}.home (
  owner   bigint,
  bucket  int,
  article bigint,
  board   bigint,
  author  bigint,
  PRIMARY KEY ((owner, bucket), article)
) WITH CLUSTERING ORDER BY (article DESC)
  AND ID = {{tableID "home"}};

CREATE TABLE IF NOT EXISTS {{keyspace}}.home_buckets (
  owner  bigint,
  bucket int,
  PRIMARY KEY (owner, bucket)
) WITH CLUSTERING ORDER BY (bucket DESC)
  AND ID = {{tableID "home_buckets"}};
