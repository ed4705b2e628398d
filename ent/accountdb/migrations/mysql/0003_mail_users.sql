-- +goose Up
CREATE TABLE IF NOT EXISTS `allowances` (`id` bigint NOT NULL, `full_at` datetime(6) NOT NULL, PRIMARY KEY (`id`), INDEX `allowance_full_at` (`full_at`)) CHARSET utf8mb4 COLLATE utf8mb4_bin;

CREATE TABLE IF NOT EXISTS `emails` (`id` bigint NOT NULL, `address` varchar(255) NOT NULL, `address_key` varbinary(254) NOT NULL, PRIMARY KEY (`id`), UNIQUE INDEX `email_address_key` (`address_key`)) CHARSET utf8mb4 COLLATE utf8mb4_bin;

CREATE TABLE IF NOT EXISTS `letters` (`id` bigint NOT NULL, `purpose` varchar(255) NOT NULL, `user_id` bigint NOT NULL, `address` varbinary(254) NOT NULL, `language` varchar(255) NOT NULL, `due_at` datetime(6) NOT NULL, PRIMARY KEY (`id`), INDEX `letter_due_at` (`due_at`), INDEX `letter_user_id` (`user_id`), INDEX `letter_address` (`address`)) CHARSET utf8mb4 COLLATE utf8mb4_bin;

CREATE TABLE IF NOT EXISTS `links` (`id` bigint NOT NULL, `purpose` varchar(255) NOT NULL, `user_id` bigint NOT NULL, `token_hash` varbinary(64) NOT NULL, `address` varchar(255) NOT NULL, `expires_at` datetime(6) NOT NULL, PRIMARY KEY (`id`), UNIQUE INDEX `link_token_hash` (`token_hash`), INDEX `link_user_id` (`user_id`), INDEX `link_expires_at` (`expires_at`)) CHARSET utf8mb4 COLLATE utf8mb4_bin;

ALTER TABLE `users` ADD COLUMN `language` varchar(255) NOT NULL DEFAULT '';
