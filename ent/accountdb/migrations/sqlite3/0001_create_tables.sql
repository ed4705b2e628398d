-- +goose Up
CREATE TABLE IF NOT EXISTS `sessions` (`id` integer NOT NULL, `user_id` integer NOT NULL, `token_hash` text NOT NULL, `expires_at` datetime NOT NULL, PRIMARY KEY (`id`));

CREATE UNIQUE INDEX `session_token_hash` ON `sessions` (`token_hash`);

CREATE INDEX `session_user_id` ON `sessions` (`user_id`);

CREATE INDEX `session_expires_at` ON `sessions` (`expires_at`);

CREATE TABLE IF NOT EXISTS `users` (`id` integer NOT NULL, `handle` text NOT NULL, `handle_key` text NOT NULL, `password_hash` text NOT NULL, `display_name` text NOT NULL, `bio` text NOT NULL, `role` text NOT NULL, `banned` bool NOT NULL DEFAULT (false), `version` integer NOT NULL DEFAULT (1), PRIMARY KEY (`id`));

CREATE UNIQUE INDEX `user_handle_key` ON `users` (`handle_key`);

CREATE INDEX `user_role` ON `users` (`role`);

CREATE TABLE IF NOT EXISTS `instances` (`id` integer NOT NULL, `holder` text NOT NULL, `pinged_at` datetime NOT NULL, `reserved_until` datetime NOT NULL, PRIMARY KEY (`id`));

CREATE TABLE IF NOT EXISTS `outbox` (`id` integer NOT NULL, `shard_key` integer NOT NULL, `lane` integer NOT NULL, `topic` text NOT NULL, `payload` blob NOT NULL, `created_at` datetime NOT NULL, `trace` text NOT NULL DEFAULT (''), PRIMARY KEY (`id`));
