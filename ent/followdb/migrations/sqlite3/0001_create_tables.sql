-- +goose Up
CREATE TABLE IF NOT EXISTS `follow_counts` (`id` integer NOT NULL, `followers` integer NOT NULL DEFAULT (0), `following` integer NOT NULL DEFAULT (0), `version` integer NOT NULL DEFAULT (0), PRIMARY KEY (`id`));

CREATE TABLE IF NOT EXISTS `followers` (`id` integer NOT NULL, `user_id` integer NOT NULL, `follower_id` integer NOT NULL, `since` integer NOT NULL, `version` integer NOT NULL, PRIMARY KEY (`id`));

CREATE UNIQUE INDEX `follower_user_id_follower_id` ON `followers` (`user_id`, `follower_id`);

CREATE INDEX `follower_user_id_since_follower_id` ON `followers` (`user_id`, `since`, `follower_id`);

CREATE TABLE IF NOT EXISTS `followings` (`id` integer NOT NULL, `user_id` integer NOT NULL, `followed_id` integer NOT NULL, PRIMARY KEY (`id`));

CREATE UNIQUE INDEX `following_user_id_followed_id` ON `followings` (`user_id`, `followed_id`);

CREATE INDEX `following_user_id_id` ON `followings` (`user_id`, `id`);

CREATE TABLE IF NOT EXISTS `instances` (`id` integer NOT NULL, `holder` text NOT NULL, `pinged_at` datetime NOT NULL, `reserved_until` datetime NOT NULL, PRIMARY KEY (`id`));

CREATE TABLE IF NOT EXISTS `outbox` (`id` integer NOT NULL, `shard_key` integer NOT NULL, `lane` integer NOT NULL, `topic` text NOT NULL, `payload` blob NOT NULL, `created_at` datetime NOT NULL, `trace` text NOT NULL DEFAULT (''), PRIMARY KEY (`id`));
