-- +goose Up
CREATE TABLE IF NOT EXISTS `images` (`id` bigint NOT NULL, `name` varbinary(64) NOT NULL, `uploader_id` bigint NOT NULL DEFAULT 0, `store` varchar(255) NOT NULL, `files` json NOT NULL, `bytes` bigint NOT NULL, `ready` bool NOT NULL DEFAULT false, `lost` bool NOT NULL DEFAULT false, `ever_used` bool NOT NULL DEFAULT false, `unused_since` datetime(6) NULL, `due_at` datetime(6) NULL, PRIMARY KEY (`id`), UNIQUE INDEX `image_name` (`name`), INDEX `image_uploader_id_id` (`uploader_id`, `id`), INDEX `image_due_at` (`due_at`)) CHARSET utf8mb4 COLLATE utf8mb4_bin;

CREATE TABLE IF NOT EXISTS `usages` (`id` varbinary(87) NOT NULL, `name` varbinary(64) NOT NULL, `place` varbinary(23) NOT NULL, `earlier` bool NOT NULL DEFAULT false, PRIMARY KEY (`id`), INDEX `usage_name_place` (`name`, `place`), INDEX `usage_place` (`place`)) CHARSET utf8mb4 COLLATE utf8mb4_bin;

CREATE TABLE IF NOT EXISTS `instances` (`id` bigint NOT NULL, `holder` varchar(255) NOT NULL, `pinged_at` datetime(6) NOT NULL, `reserved_until` datetime(6) NOT NULL, PRIMARY KEY (`id`)) CHARSET utf8mb4 COLLATE utf8mb4_bin;

CREATE TABLE IF NOT EXISTS `outbox` (`id` bigint NOT NULL, `shard_key` bigint NOT NULL, `lane` bigint NOT NULL, `topic` varchar(255) NOT NULL, `payload` mediumblob NOT NULL, `created_at` datetime(6) NOT NULL, `trace` varchar(255) NOT NULL DEFAULT '', PRIMARY KEY (`id`)) CHARSET utf8mb4 COLLATE utf8mb4_bin;
