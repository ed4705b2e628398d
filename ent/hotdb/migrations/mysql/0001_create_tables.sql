-- +goose Up
CREATE TABLE IF NOT EXISTS `tallies` (`id` bigint NOT NULL, `board_id` bigint NOT NULL, `likes` bigint NOT NULL, `likes_version` bigint NOT NULL, `comments` bigint NOT NULL, `comments_version` bigint NOT NULL, `views` bigint NOT NULL, `deleted` bool NOT NULL, `revision` bigint NOT NULL, PRIMARY KEY (`id`), INDEX `tally_board_id_id` (`board_id`, `id`)) CHARSET utf8mb4 COLLATE utf8mb4_bin;

CREATE TABLE IF NOT EXISTS `instances` (`id` bigint NOT NULL, `holder` varchar(255) NOT NULL, `pinged_at` datetime(6) NOT NULL, `reserved_until` datetime(6) NOT NULL, PRIMARY KEY (`id`)) CHARSET utf8mb4 COLLATE utf8mb4_bin;

CREATE TABLE IF NOT EXISTS `outbox` (`id` bigint NOT NULL, `shard_key` bigint NOT NULL, `lane` bigint NOT NULL, `topic` varchar(255) NOT NULL, `payload` mediumblob NOT NULL, `created_at` datetime(6) NOT NULL, `trace` varchar(255) NOT NULL DEFAULT '', PRIMARY KEY (`id`)) CHARSET utf8mb4 COLLATE utf8mb4_bin;
