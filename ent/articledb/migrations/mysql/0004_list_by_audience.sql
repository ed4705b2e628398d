-- +goose Up
CREATE TABLE IF NOT EXISTS `listings` (`id` bigint NOT NULL, `board_id` bigint NOT NULL, `listed_on` bigint NOT NULL DEFAULT 0, `readers` tinyint NOT NULL DEFAULT 0, `active` bigint NOT NULL DEFAULT 0, PRIMARY KEY (`id`), INDEX `listing_readers_id` (`readers`, `id`), INDEX `listing_readers_active_id` (`readers`, `active`, `id`), INDEX `listing_listed_on_active_id` (`listed_on`, `active`, `id`)) CHARSET utf8mb4 COLLATE utf8mb4_bin;

ALTER TABLE `boards` ADD COLUMN `readers` tinyint NOT NULL DEFAULT 0, ADD COLUMN `staff_writes` bool NOT NULL DEFAULT false, ADD COLUMN `archived` bool NOT NULL DEFAULT false, ADD COLUMN `position` bigint NOT NULL DEFAULT 0, ADD COLUMN `pins` json NULL, ADD COLUMN `deleted` bool NOT NULL DEFAULT false;
