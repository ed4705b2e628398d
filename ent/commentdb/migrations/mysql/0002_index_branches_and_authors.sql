-- +goose Up
ALTER TABLE `comments` ADD COLUMN `replies` bigint NULL, ADD INDEX `comment_article_id_parent_id_path` (`article_id`, `parent_id`, `path`), ADD INDEX `comment_article_id_deleted_id` (`article_id`, `deleted`, `id`), ADD INDEX `comment_author_id_deleted_id` (`author_id`, `deleted`, `id`);
