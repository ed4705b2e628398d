-- +goose Up
CREATE TABLE IF NOT EXISTS `images` (`id` integer NOT NULL, `name` text NOT NULL, `uploader_id` integer NOT NULL DEFAULT (0), `store` text NOT NULL, `files` json NOT NULL, `bytes` integer NOT NULL, `ready` bool NOT NULL DEFAULT (false), `lost` bool NOT NULL DEFAULT (false), `ever_used` bool NOT NULL DEFAULT (false), `unused_since` datetime NULL, `due_at` datetime NULL, PRIMARY KEY (`id`));

CREATE UNIQUE INDEX `image_name` ON `images` (`name`);

CREATE INDEX `image_uploader_id_id` ON `images` (`uploader_id`, `id`);

CREATE INDEX `image_due_at` ON `images` (`due_at`);

CREATE TABLE IF NOT EXISTS `usages` (`id` text NOT NULL, `name` text NOT NULL, `place` text NOT NULL, `earlier` bool NOT NULL DEFAULT (false), PRIMARY KEY (`id`));

CREATE INDEX `usage_name_place` ON `usages` (`name`, `place`);

CREATE INDEX `usage_place` ON `usages` (`place`);

CREATE TABLE IF NOT EXISTS `instances` (`id` integer NOT NULL, `holder` text NOT NULL, `pinged_at` datetime NOT NULL, `reserved_until` datetime NOT NULL, PRIMARY KEY (`id`));

CREATE TABLE IF NOT EXISTS `outbox` (`id` integer NOT NULL, `shard_key` integer NOT NULL, `lane` integer NOT NULL, `topic` text NOT NULL, `payload` blob NOT NULL, `created_at` datetime NOT NULL, `trace` text NOT NULL DEFAULT (''), PRIMARY KEY (`id`));
