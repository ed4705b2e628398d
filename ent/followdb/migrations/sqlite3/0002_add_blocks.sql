-- +goose Up
CREATE TABLE IF NOT EXISTS `blocks` (`id` integer NOT NULL, `user_id` integer NOT NULL, `blocked_id` integer NOT NULL, PRIMARY KEY (`id`));

CREATE UNIQUE INDEX `block_user_id_blocked_id` ON `blocks` (`user_id`, `blocked_id`);

CREATE INDEX `block_user_id_id` ON `blocks` (`user_id`, `id`);

CREATE INDEX `block_blocked_id` ON `blocks` (`blocked_id`);

ALTER TABLE `follow_counts` ADD COLUMN `closed` bool NOT NULL DEFAULT (false);
