-- +goose Up
CREATE TABLE IF NOT EXISTS `allowances` (`id` integer NOT NULL, `full_at` datetime NOT NULL, PRIMARY KEY (`id`));

CREATE INDEX `allowance_full_at` ON `allowances` (`full_at`);

CREATE TABLE IF NOT EXISTS `emails` (`id` integer NOT NULL, `address` text NOT NULL, `address_key` text NOT NULL, PRIMARY KEY (`id`));

CREATE UNIQUE INDEX `email_address_key` ON `emails` (`address_key`);

CREATE TABLE IF NOT EXISTS `letters` (`id` integer NOT NULL, `purpose` text NOT NULL, `user_id` integer NOT NULL, `address` text NOT NULL, `language` text NOT NULL, `due_at` datetime NOT NULL, PRIMARY KEY (`id`));

CREATE INDEX `letter_due_at` ON `letters` (`due_at`);

CREATE INDEX `letter_user_id` ON `letters` (`user_id`);

CREATE INDEX `letter_address` ON `letters` (`address`);

CREATE TABLE IF NOT EXISTS `links` (`id` integer NOT NULL, `purpose` text NOT NULL, `user_id` integer NOT NULL, `token_hash` text NOT NULL, `address` text NOT NULL, `expires_at` datetime NOT NULL, PRIMARY KEY (`id`));

CREATE UNIQUE INDEX `link_token_hash` ON `links` (`token_hash`);

CREATE INDEX `link_user_id` ON `links` (`user_id`);

CREATE INDEX `link_expires_at` ON `links` (`expires_at`);

ALTER TABLE `users` ADD COLUMN `language` text NOT NULL DEFAULT ('');
