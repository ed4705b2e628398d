-- +goose Up
CREATE TABLE IF NOT EXISTS `view_counts` (`id` integer NOT NULL, `board_id` integer NOT NULL, `views` integer NOT NULL, PRIMARY KEY (`id`));

CREATE TABLE IF NOT EXISTS `instances` (`id` integer NOT NULL, `holder` text NOT NULL, `pinged_at` datetime NOT NULL, `reserved_until` datetime NOT NULL, PRIMARY KEY (`id`));

CREATE TABLE IF NOT EXISTS `outbox` (`id` integer NOT NULL, `shard_key` integer NOT NULL, `lane` integer NOT NULL, `topic` text NOT NULL, `payload` blob NOT NULL, `created_at` datetime NOT NULL, `trace` text NOT NULL DEFAULT (''), PRIMARY KEY (`id`));
