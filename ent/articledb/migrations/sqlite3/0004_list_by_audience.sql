-- +goose Up
CREATE TABLE IF NOT EXISTS `listings` (`id` integer NOT NULL, `board_id` integer NOT NULL, `listed_on` integer NOT NULL DEFAULT (0), `readers` integer NOT NULL DEFAULT (0), `active` integer NOT NULL DEFAULT (0), PRIMARY KEY (`id`));

CREATE INDEX `listing_readers_id` ON `listings` (`readers`, `id`);

CREATE INDEX `listing_readers_active_id` ON `listings` (`readers`, `active`, `id`);

CREATE INDEX `listing_listed_on_active_id` ON `listings` (`listed_on`, `active`, `id`);

ALTER TABLE `boards` ADD COLUMN `readers` integer NOT NULL DEFAULT (0);

ALTER TABLE `boards` ADD COLUMN `staff_writes` bool NOT NULL DEFAULT (false);

ALTER TABLE `boards` ADD COLUMN `archived` bool NOT NULL DEFAULT (false);

ALTER TABLE `boards` ADD COLUMN `position` integer NOT NULL DEFAULT (0);

ALTER TABLE `boards` ADD COLUMN `pins` json NULL;

ALTER TABLE `boards` ADD COLUMN `deleted` bool NOT NULL DEFAULT (false);
