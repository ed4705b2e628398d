-- +goose Up
CREATE TABLE IF NOT EXISTS `actions` (`id` bigint NOT NULL, `origin` bigint NOT NULL, `kind` varbinary(16) NOT NULL, `actor_id` bigint NOT NULL, `user_id` bigint NOT NULL, `posts` json NULL, `reason` longtext NOT NULL, `until` datetime(6) NULL, `hides_posts` bool NOT NULL DEFAULT false, `role` varchar(255) NOT NULL DEFAULT '', `board_id` bigint NOT NULL DEFAULT 0, `undone_at` datetime(6) NULL, `undone_by` bigint NOT NULL DEFAULT 0, `due_at` datetime(6) NULL, `stage` bigint NOT NULL DEFAULT 0, `after_id` bigint NOT NULL DEFAULT 0, `progress` bigint NOT NULL DEFAULT 0, `turn` bigint NOT NULL DEFAULT 0, PRIMARY KEY (`id`), UNIQUE INDEX `action_origin_kind_actor_id_user_id` (`origin`, `kind`, `actor_id`, `user_id`), INDEX `action_origin_id` (`origin`, `id`), INDEX `action_user_id_hides_posts` (`user_id`, `hides_posts`), INDEX `action_due_at` (`due_at`)) CHARSET utf8mb4 COLLATE utf8mb4_bin;

CREATE TABLE IF NOT EXISTS `days` (`id` varbinary(10) NOT NULL, `sign_ups` bigint NOT NULL, `articles` bigint NOT NULL, `comments` bigint NOT NULL, PRIMARY KEY (`id`)) CHARSET utf8mb4 COLLATE utf8mb4_bin;

CREATE TABLE IF NOT EXISTS `holds` (`id` varbinary(23) NOT NULL, `shard` bigint NOT NULL, PRIMARY KEY (`id`), INDEX `hold_shard` (`shard`)) CHARSET utf8mb4 COLLATE utf8mb4_bin;

CREATE TABLE IF NOT EXISTS `reports` (`id` bigint NOT NULL, `post` varbinary(23) NOT NULL, `author_id` bigint NOT NULL, `reporter_id` bigint NOT NULL, `reason` varchar(255) NOT NULL, `note` longtext NOT NULL, `filed_at` datetime(6) NOT NULL, `closed` bool NOT NULL DEFAULT false, PRIMARY KEY (`id`), UNIQUE INDEX `report_post_reporter_id` (`post`, `reporter_id`), INDEX `report_closed_post` (`closed`, `post`)) CHARSET utf8mb4 COLLATE utf8mb4_bin;

CREATE TABLE IF NOT EXISTS `subjects` (`id` varbinary(33) NOT NULL, PRIMARY KEY (`id`)) CHARSET utf8mb4 COLLATE utf8mb4_bin;

CREATE TABLE IF NOT EXISTS `instances` (`id` bigint NOT NULL, `holder` varchar(255) NOT NULL, `pinged_at` datetime(6) NOT NULL, `reserved_until` datetime(6) NOT NULL, PRIMARY KEY (`id`)) CHARSET utf8mb4 COLLATE utf8mb4_bin;

CREATE TABLE IF NOT EXISTS `outbox` (`id` bigint NOT NULL, `shard_key` bigint NOT NULL, `lane` bigint NOT NULL, `topic` varchar(255) NOT NULL, `payload` mediumblob NOT NULL, `created_at` datetime(6) NOT NULL, `trace` varchar(255) NOT NULL DEFAULT '', PRIMARY KEY (`id`)) CHARSET utf8mb4 COLLATE utf8mb4_bin;
