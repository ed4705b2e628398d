-- +goose Up
ALTER TABLE `tallies` ADD COLUMN `moved_to` bigint NOT NULL DEFAULT 0, ADD COLUMN `withheld` bool NOT NULL DEFAULT false, ADD COLUMN `article_revision` bigint NOT NULL DEFAULT 0, ADD INDEX `tally_moved_to_id` (`moved_to`, `id`);
