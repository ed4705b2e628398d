-- +goose Up
CREATE TABLE IF NOT EXISTS `comments` (`id` bigint NOT NULL, `article_id` bigint NOT NULL, `parent_id` bigint NOT NULL, `author_id` bigint NOT NULL, `path` varbinary(250) NOT NULL, `replies_issued` bigint NOT NULL DEFAULT 0, `version` bigint NOT NULL DEFAULT 1, `deleted` bool NOT NULL DEFAULT false, `edited_at` datetime(6) NULL, `body` longtext NOT NULL, PRIMARY KEY (`id`), UNIQUE INDEX `comment_article_id_path` (`article_id`, `path`)) CHARSET utf8mb4 COLLATE utf8mb4_bin;

CREATE TABLE IF NOT EXISTS `threads` (`id` bigint NOT NULL, `board_id` bigint NOT NULL, `comments` bigint NOT NULL DEFAULT 0, `version` bigint NOT NULL DEFAULT 0, `replies_issued` bigint NOT NULL DEFAULT 0, `closed` bool NOT NULL DEFAULT false, PRIMARY KEY (`id`)) CHARSET utf8mb4 COLLATE utf8mb4_bin;

CREATE TABLE IF NOT EXISTS `tombstones` (`id` bigint NOT NULL, `article_id` bigint NOT NULL, `author_id` bigint NOT NULL, PRIMARY KEY (`id`), INDEX `tombstone_article_id` (`article_id`)) CHARSET utf8mb4 COLLATE utf8mb4_bin;

CREATE TABLE IF NOT EXISTS `instances` (`id` bigint NOT NULL, `holder` varchar(255) NOT NULL, `pinged_at` datetime(6) NOT NULL, `reserved_until` datetime(6) NOT NULL, PRIMARY KEY (`id`)) CHARSET utf8mb4 COLLATE utf8mb4_bin;

CREATE TABLE IF NOT EXISTS `outbox` (`id` bigint NOT NULL, `shard_key` bigint NOT NULL, `lane` bigint NOT NULL, `topic` varchar(255) NOT NULL, `payload` mediumblob NOT NULL, `created_at` datetime(6) NOT NULL, `trace` varchar(255) NOT NULL DEFAULT '', PRIMARY KEY (`id`)) CHARSET utf8mb4 COLLATE utf8mb4_bin;

CREATE TABLE IF NOT EXISTS `receipts` (`id` bigint NOT NULL, `shard_key` bigint NOT NULL, `key_hash` varbinary(64) NOT NULL, `content_hash` varbinary(64) NOT NULL, PRIMARY KEY (`id`), UNIQUE INDEX `receipt_shard_key_key_hash` (`shard_key`, `key_hash`)) CHARSET utf8mb4 COLLATE utf8mb4_bin;
