-- +goose Up
CREATE TABLE IF NOT EXISTS `old_addresses` (`id` integer NOT NULL, `address` text NOT NULL, `parameters` text NOT NULL, `article_id` integer NOT NULL, `board_id` integer NOT NULL, PRIMARY KEY (`id`));

CREATE UNIQUE INDEX `oldaddress_parameters_address` ON `old_addresses` (`parameters`, `address`);

ALTER TABLE `articles` ADD COLUMN `created_at` datetime NULL;

ALTER TABLE `articles` ADD COLUMN `author_name` text NOT NULL DEFAULT ('');
