-- +goose Up
CREATE TABLE IF NOT EXISTS `articles` (`id` integer NOT NULL, `board_id` integer NOT NULL, `author_id` integer NOT NULL, `version` integer NOT NULL DEFAULT (1), `deleted` bool NOT NULL DEFAULT (false), `edited_at` datetime NULL, `title` text NOT NULL, `excerpt` text NOT NULL, `attachments` json NULL, `body` text NOT NULL, PRIMARY KEY (`id`));

CREATE INDEX `article_board_id_deleted_id` ON `articles` (`board_id`, `deleted`, `id`);

CREATE TABLE IF NOT EXISTS `boards` (`id` integer NOT NULL, `slug` text NOT NULL, `name` text NOT NULL, `description` text NOT NULL, `max_comment_depth` integer NOT NULL, `version` integer NOT NULL DEFAULT (1), PRIMARY KEY (`id`));

CREATE UNIQUE INDEX `board_slug` ON `boards` (`slug`);

CREATE TABLE IF NOT EXISTS `board_counts` (`id` integer NOT NULL, `articles` integer NOT NULL DEFAULT (0), `version` integer NOT NULL DEFAULT (0), PRIMARY KEY (`id`));

CREATE TABLE IF NOT EXISTS `instances` (`id` integer NOT NULL, `holder` text NOT NULL, `pinged_at` datetime NOT NULL, `reserved_until` datetime NOT NULL, PRIMARY KEY (`id`));

CREATE TABLE IF NOT EXISTS `outbox` (`id` integer NOT NULL, `shard_key` integer NOT NULL, `lane` integer NOT NULL, `topic` text NOT NULL, `payload` blob NOT NULL, `created_at` datetime NOT NULL, `trace` text NOT NULL DEFAULT (''), PRIMARY KEY (`id`));

CREATE TABLE IF NOT EXISTS `receipts` (`id` integer NOT NULL, `shard_key` integer NOT NULL, `key_hash` text NOT NULL, `content_hash` text NOT NULL, PRIMARY KEY (`id`));

CREATE UNIQUE INDEX `receipt_shard_key_key_hash` ON `receipts` (`shard_key`, `key_hash`);
