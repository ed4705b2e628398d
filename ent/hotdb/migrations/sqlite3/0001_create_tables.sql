-- +goose Up
CREATE TABLE IF NOT EXISTS `tallies` (`id` integer NOT NULL, `board_id` integer NOT NULL, `likes` integer NOT NULL, `likes_version` integer NOT NULL, `comments` integer NOT NULL, `comments_version` integer NOT NULL, `views` integer NOT NULL, `deleted` bool NOT NULL, `revision` integer NOT NULL, PRIMARY KEY (`id`));

CREATE INDEX `tally_board_id_id` ON `tallies` (`board_id`, `id`);

CREATE TABLE IF NOT EXISTS `instances` (`id` integer NOT NULL, `holder` text NOT NULL, `pinged_at` datetime NOT NULL, `reserved_until` datetime NOT NULL, PRIMARY KEY (`id`));

CREATE TABLE IF NOT EXISTS `outbox` (`id` integer NOT NULL, `shard_key` integer NOT NULL, `lane` integer NOT NULL, `topic` text NOT NULL, `payload` blob NOT NULL, `created_at` datetime NOT NULL, `trace` text NOT NULL DEFAULT (''), PRIMARY KEY (`id`));
