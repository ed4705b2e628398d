-- The index is derived, so it has no migrations. Raise layout with any change here, and it is built again.

-- One row. posts and length are totals of the Live posts, for ranking. unerased counts the texts that were
-- dropped, and may still be in the file.
CREATE TABLE about (
  id       TEXT NOT NULL,
  version  INTEGER NOT NULL,
  posts    INTEGER NOT NULL DEFAULT 0,
  length   INTEGER NOT NULL DEFAULT 0,
  unerased INTEGER NOT NULL DEFAULT 0
);

-- key is also the post's rowid in texts. See keys.go, which is how a post is found without an index on id.
CREATE TABLE posts (
  key        INTEGER PRIMARY KEY,
  id         INTEGER NOT NULL,
  shard      INTEGER NOT NULL,
  is_comment INTEGER NOT NULL,
  revision   INTEGER NOT NULL,
  state      TEXT NOT NULL,
  author     INTEGER NOT NULL,
  length     INTEGER NOT NULL
);
-- The last level's ticks can be too long to read through. It is empty on most sites. The number is its base.
CREATE INDEX crowded_posts ON posts (id) WHERE key >= 2305843009213693952;

-- Where each thread stands. home is the board that it was posted to, and board is 0 while it is out of sight.
CREATE TABLE threads (
  article    INTEGER PRIMARY KEY,
  home       INTEGER NOT NULL,
  board      INTEGER NOT NULL,
  is_deleted INTEGER NOT NULL
);
CREATE INDEX moved_threads ON threads (board, home) WHERE board <> home;

-- It keeps no copy of the text, and its tokenizer only splits at the spaces between terms.
CREATE VIRTUAL TABLE texts USING fts5 (
  terms, content = '', contentless_delete = 1, tokenize = "ascii tokenchars '~^:@#&'"
);
-- With a higher number, 'merge' can report that it has nothing to do in the middle of a merge.
INSERT INTO texts (texts, rank) VALUES ('usermerge', 2);
-- A search looks up each term in each segment. Merging by twos leaves fewer of them than the default of four.
INSERT INTO texts (texts, rank) VALUES ('automerge', 2);
