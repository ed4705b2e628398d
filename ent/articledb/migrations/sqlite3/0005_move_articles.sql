-- +goose Up
CREATE TABLE IF NOT EXISTS `arrivals` (`id` integer NOT NULL, `board_id` integer NOT NULL, `article_id` integer NOT NULL, `posted_to` integer NOT NULL, PRIMARY KEY (`id`));

CREATE UNIQUE INDEX `arrival_board_id_article_id` ON `arrivals` (`board_id`, `article_id`);

CREATE INDEX `arrival_article_id` ON `arrivals` (`article_id`);

ALTER TABLE `articles` ADD COLUMN `changes` integer NOT NULL DEFAULT (0);

ALTER TABLE `articles` ADD COLUMN `moved_to` integer NOT NULL DEFAULT (0);

ALTER TABLE `articles` ADD COLUMN `unlisted` bool NOT NULL DEFAULT (false);

ALTER TABLE `articles` ADD COLUMN `locked` bool NOT NULL DEFAULT (false);

ALTER TABLE `articles` ADD COLUMN `held` bool NOT NULL DEFAULT (false);

ALTER TABLE `articles` ADD COLUMN `marks` json NULL;

ALTER TABLE `articles` ADD COLUMN `withheld` bool NOT NULL DEFAULT (false);

DROP INDEX `article_board_id_deleted_id`;

CREATE INDEX `article_board_id_deleted_unlisted_id` ON `articles` (`board_id`, `deleted`, `unlisted`, `id`);

CREATE INDEX `article_author_id_deleted_id` ON `articles` (`author_id`, `deleted`, `id`);
