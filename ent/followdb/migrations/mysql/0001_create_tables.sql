-- +goose Up
CREATE TABLE IF NOT EXISTS `follow_counts` (`id` bigint NOT NULL, `followers` bigint NOT NULL DEFAULT 0, `following` bigint NOT NULL DEFAULT 0, `version` bigint NOT NULL DEFAULT 0, PRIMARY KEY (`id`)) CHARSET utf8mb4 COLLATE utf8mb4_bin;

CREATE TABLE IF NOT EXISTS `followers` (`id` bigint NOT NULL, `user_id` bigint NOT NULL, `follower_id` bigint NOT NULL, `since` bigint NOT NULL, `version` bigint NOT NULL, PRIMARY KEY (`id`), UNIQUE INDEX `follower_user_id_follower_id` (`user_id`, `follower_id`), INDEX `follower_user_id_since_follower_id` (`user_id`, `since`, `follower_id`)) CHARSET utf8mb4 COLLATE utf8mb4_bin;

CREATE TABLE IF NOT EXISTS `followings` (`id` bigint NOT NULL, `user_id` bigint NOT NULL, `followed_id` bigint NOT NULL, PRIMARY KEY (`id`), UNIQUE INDEX `following_user_id_followed_id` (`user_id`, `followed_id`), INDEX `following_user_id_id` (`user_id`, `id`)) CHARSET utf8mb4 COLLATE utf8mb4_bin;

CREATE TABLE IF NOT EXISTS `instances` (`id` bigint NOT NULL, `holder` varchar(255) NOT NULL, `pinged_at` datetime(6) NOT NULL, `reserved_until` datetime(6) NOT NULL, PRIMARY KEY (`id`)) CHARSET utf8mb4 COLLATE utf8mb4_bin;

CREATE TABLE IF NOT EXISTS `outbox` (`id` bigint NOT NULL, `shard_key` bigint NOT NULL, `lane` bigint NOT NULL, `topic` varchar(255) NOT NULL, `payload` mediumblob NOT NULL, `created_at` datetime(6) NOT NULL, `trace` varchar(255) NOT NULL DEFAULT '', PRIMARY KEY (`id`)) CHARSET utf8mb4 COLLATE utf8mb4_bin;
