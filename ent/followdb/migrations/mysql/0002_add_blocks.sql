-- +goose Up
CREATE TABLE IF NOT EXISTS `blocks` (`id` bigint NOT NULL, `user_id` bigint NOT NULL, `blocked_id` bigint NOT NULL, PRIMARY KEY (`id`), UNIQUE INDEX `block_user_id_blocked_id` (`user_id`, `blocked_id`), INDEX `block_user_id_id` (`user_id`, `id`), INDEX `block_blocked_id` (`blocked_id`)) CHARSET utf8mb4 COLLATE utf8mb4_bin;

ALTER TABLE `follow_counts` ADD COLUMN `closed` bool NOT NULL DEFAULT false;
