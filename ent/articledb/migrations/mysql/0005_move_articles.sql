-- +goose Up
CREATE TABLE IF NOT EXISTS `arrivals` (`id` bigint NOT NULL, `board_id` bigint NOT NULL, `article_id` bigint NOT NULL, `posted_to` bigint NOT NULL, PRIMARY KEY (`id`), UNIQUE INDEX `arrival_board_id_article_id` (`board_id`, `article_id`), INDEX `arrival_article_id` (`article_id`)) CHARSET utf8mb4 COLLATE utf8mb4_bin;

ALTER TABLE `articles` ADD COLUMN `changes` bigint NOT NULL DEFAULT 0, ADD COLUMN `moved_to` bigint NOT NULL DEFAULT 0, ADD COLUMN `unlisted` bool NOT NULL DEFAULT false, DROP INDEX `article_board_id_deleted_id`, ADD INDEX `article_board_id_deleted_unlisted_id` (`board_id`, `deleted`, `unlisted`, `id`);
