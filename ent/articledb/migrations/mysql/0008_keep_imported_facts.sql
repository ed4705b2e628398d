-- +goose Up
CREATE TABLE IF NOT EXISTS `old_addresses` (`id` bigint NOT NULL, `address` varbinary(1000) NOT NULL, `parameters` varbinary(200) NOT NULL, `article_id` bigint NOT NULL, `board_id` bigint NOT NULL, PRIMARY KEY (`id`), UNIQUE INDEX `oldaddress_parameters_address` (`parameters`, `address`)) CHARSET utf8mb4 COLLATE utf8mb4_bin;

ALTER TABLE `articles` ADD COLUMN `created_at` datetime(6) NULL, ADD COLUMN `author_name` varchar(255) NOT NULL DEFAULT '';
