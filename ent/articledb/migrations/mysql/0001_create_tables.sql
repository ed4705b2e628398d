-- +goose Up
CREATE TABLE IF NOT EXISTS `articles` (`id` bigint NOT NULL, `board_id` bigint NOT NULL, `author_id` bigint NOT NULL, `version` bigint NOT NULL DEFAULT 1, `deleted` bool NOT NULL DEFAULT false, `edited_at` datetime(6) NULL, `title` longtext NOT NULL, `excerpt` longtext NOT NULL, `attachments` json NULL, `body` longtext NOT NULL, PRIMARY KEY (`id`), INDEX `article_board_id_deleted_id` (`board_id`, `deleted`, `id`)) CHARSET utf8mb4 COLLATE utf8mb4_bin;

CREATE TABLE IF NOT EXISTS `boards` (`id` bigint NOT NULL, `slug` varbinary(40) NOT NULL, `name` longtext NOT NULL, `description` longtext NOT NULL, `max_comment_depth` bigint NOT NULL, `version` bigint NOT NULL DEFAULT 1, PRIMARY KEY (`id`), UNIQUE INDEX `board_slug` (`slug`)) CHARSET utf8mb4 COLLATE utf8mb4_bin;

CREATE TABLE IF NOT EXISTS `board_counts` (`id` bigint NOT NULL, `articles` bigint NOT NULL DEFAULT 0, `version` bigint NOT NULL DEFAULT 0, PRIMARY KEY (`id`)) CHARSET utf8mb4 COLLATE utf8mb4_bin;

CREATE TABLE IF NOT EXISTS `instances` (`id` bigint NOT NULL, `holder` varchar(255) NOT NULL, `pinged_at` datetime(6) NOT NULL, `reserved_until` datetime(6) NOT NULL, PRIMARY KEY (`id`)) CHARSET utf8mb4 COLLATE utf8mb4_bin;

CREATE TABLE IF NOT EXISTS `outbox` (`id` bigint NOT NULL, `shard_key` bigint NOT NULL, `lane` bigint NOT NULL, `topic` varchar(255) NOT NULL, `payload` mediumblob NOT NULL, `created_at` datetime(6) NOT NULL, `trace` varchar(255) NOT NULL DEFAULT '', PRIMARY KEY (`id`)) CHARSET utf8mb4 COLLATE utf8mb4_bin;

CREATE TABLE IF NOT EXISTS `receipts` (`id` bigint NOT NULL, `shard_key` bigint NOT NULL, `key_hash` varbinary(64) NOT NULL, `content_hash` varbinary(64) NOT NULL, PRIMARY KEY (`id`), UNIQUE INDEX `receipt_shard_key_key_hash` (`shard_key`, `key_hash`)) CHARSET utf8mb4 COLLATE utf8mb4_bin;
