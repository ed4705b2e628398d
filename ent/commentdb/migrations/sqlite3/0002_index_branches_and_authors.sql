-- +goose Up
ALTER TABLE `comments` ADD COLUMN `replies` integer NULL;

CREATE INDEX `comment_article_id_parent_id_path` ON `comments` (`article_id`, `parent_id`, `path`);

CREATE INDEX `comment_article_id_deleted_id` ON `comments` (`article_id`, `deleted`, `id`);

CREATE INDEX `comment_author_id_deleted_id` ON `comments` (`author_id`, `deleted`, `id`);
