-- +goose Up
CREATE TABLE IF NOT EXISTS `likes` (`id` integer NOT NULL, `article_id` integer NOT NULL, `user_id` integer NOT NULL, PRIMARY KEY (`id`));

CREATE UNIQUE INDEX `like_article_id_user_id` ON `likes` (`article_id`, `user_id`);

CREATE TABLE IF NOT EXISTS `like_counts` (`id` integer NOT NULL, `board_id` integer NOT NULL, `likes` integer NOT NULL DEFAULT (0), `version` integer NOT NULL DEFAULT (0), `closed` bool NOT NULL DEFAULT (false), PRIMARY KEY (`id`));

CREATE TABLE IF NOT EXISTS `instances` (`id` integer NOT NULL, `holder` text NOT NULL, `pinged_at` datetime NOT NULL, `reserved_until` datetime NOT NULL, PRIMARY KEY (`id`));

CREATE TABLE IF NOT EXISTS `outbox` (`id` integer NOT NULL, `shard_key` integer NOT NULL, `lane` integer NOT NULL, `topic` text NOT NULL, `payload` blob NOT NULL, `created_at` datetime NOT NULL, `trace` text NOT NULL DEFAULT (''), PRIMARY KEY (`id`));
