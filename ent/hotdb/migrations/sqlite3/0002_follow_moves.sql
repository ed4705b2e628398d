-- +goose Up
ALTER TABLE `tallies` ADD COLUMN `moved_to` integer NOT NULL DEFAULT (0);

ALTER TABLE `tallies` ADD COLUMN `withheld` bool NOT NULL DEFAULT (false);

ALTER TABLE `tallies` ADD COLUMN `article_revision` integer NOT NULL DEFAULT (0);

CREATE INDEX `tally_moved_to_id` ON `tallies` (`moved_to`, `id`);
