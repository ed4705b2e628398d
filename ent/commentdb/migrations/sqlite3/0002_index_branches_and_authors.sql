-- +goose Up
ALTER TABLE `comments` ADD COLUMN `replies` integer NULL;

ALTER TABLE `comments` ADD COLUMN `held` bool NOT NULL DEFAULT (false);

ALTER TABLE `comments` ADD COLUMN `marks` json NULL;

ALTER TABLE `comments` ADD COLUMN `withheld` bool NOT NULL DEFAULT (false);

ALTER TABLE `comments` ADD COLUMN `absent` bool NOT NULL DEFAULT (false);

CREATE INDEX `comment_article_id_absent_path` ON `comments` (`article_id`, `absent`, `path`);

CREATE INDEX `comment_article_id_parent_id_absent_path` ON `comments` (`article_id`, `parent_id`, `absent`, `path`);

CREATE INDEX `comment_article_id_deleted_withheld_id` ON `comments` (`article_id`, `deleted`, `withheld`, `id`);

CREATE INDEX `comment_author_id_deleted_id_withheld` ON `comments` (`author_id`, `deleted`, `id`, `withheld`);
