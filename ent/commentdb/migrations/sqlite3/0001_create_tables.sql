-- +goose Up
CREATE TABLE IF NOT EXISTS `comments` (`id` integer NOT NULL, `article_id` integer NOT NULL, `parent_id` integer NOT NULL, `author_id` integer NOT NULL, `path` text NOT NULL, `replies_issued` integer NOT NULL DEFAULT (0), `version` integer NOT NULL DEFAULT (1), `deleted` bool NOT NULL DEFAULT (false), `edited_at` datetime NULL, `body` text NOT NULL, PRIMARY KEY (`id`));

CREATE UNIQUE INDEX `comment_article_id_path` ON `comments` (`article_id`, `path`);

CREATE TABLE IF NOT EXISTS `threads` (`id` integer NOT NULL, `board_id` integer NOT NULL, `comments` integer NOT NULL DEFAULT (0), `version` integer NOT NULL DEFAULT (0), `replies_issued` integer NOT NULL DEFAULT (0), `closed` bool NOT NULL DEFAULT (false), PRIMARY KEY (`id`));

CREATE TABLE IF NOT EXISTS `tombstones` (`id` integer NOT NULL, `article_id` integer NOT NULL, `author_id` integer NOT NULL, PRIMARY KEY (`id`));

CREATE INDEX `tombstone_article_id` ON `tombstones` (`article_id`);

CREATE TABLE IF NOT EXISTS `instances` (`id` integer NOT NULL, `holder` text NOT NULL, `pinged_at` datetime NOT NULL, `reserved_until` datetime NOT NULL, PRIMARY KEY (`id`));

CREATE TABLE IF NOT EXISTS `outbox` (`id` integer NOT NULL, `shard_key` integer NOT NULL, `lane` integer NOT NULL, `topic` text NOT NULL, `payload` blob NOT NULL, `created_at` datetime NOT NULL, `trace` text NOT NULL DEFAULT (''), PRIMARY KEY (`id`));

CREATE TABLE IF NOT EXISTS `receipts` (`id` integer NOT NULL, `shard_key` integer NOT NULL, `key_hash` text NOT NULL, `content_hash` text NOT NULL, PRIMARY KEY (`id`));

CREATE UNIQUE INDEX `receipt_shard_key_key_hash` ON `receipts` (`shard_key`, `key_hash`);
