-- +goose Up
CREATE TABLE IF NOT EXISTS `deliveries` (`id` varbinary(22) NOT NULL, `reader_id` bigint NOT NULL, `article_id` bigint NOT NULL, `board_id` bigint NOT NULL, `author_id` bigint NOT NULL, PRIMARY KEY (`id`), INDEX `delivery_article_id` (`article_id`)) CHARSET utf8mb4 COLLATE utf8mb4_bin;

CREATE TABLE IF NOT EXISTS `merged_authors` (`id` bigint NOT NULL, PRIMARY KEY (`id`)) CHARSET utf8mb4 COLLATE utf8mb4_bin;

CREATE TABLE IF NOT EXISTS `posts` (`id` bigint NOT NULL, `board_id` bigint NOT NULL, `author_id` bigint NOT NULL, PRIMARY KEY (`id`), INDEX `post_author_id_id` (`author_id`, `id`)) CHARSET utf8mb4 COLLATE utf8mb4_bin;

CREATE TABLE IF NOT EXISTS `instances` (`id` bigint NOT NULL, `holder` varchar(255) NOT NULL, `pinged_at` datetime(6) NOT NULL, `reserved_until` datetime(6) NOT NULL, PRIMARY KEY (`id`)) CHARSET utf8mb4 COLLATE utf8mb4_bin;

CREATE TABLE IF NOT EXISTS `outbox` (`id` bigint NOT NULL, `shard_key` bigint NOT NULL, `lane` bigint NOT NULL, `topic` varchar(255) NOT NULL, `payload` mediumblob NOT NULL, `created_at` datetime(6) NOT NULL, `trace` varchar(255) NOT NULL DEFAULT '', PRIMARY KEY (`id`)) CHARSET utf8mb4 COLLATE utf8mb4_bin;
