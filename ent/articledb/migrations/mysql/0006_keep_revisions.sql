-- +goose Up
CREATE TABLE IF NOT EXISTS `revisions` (`id` bigint NOT NULL, `board_id` bigint NOT NULL, `article_id` bigint NOT NULL, `version` bigint NOT NULL, `written_at` datetime(6) NOT NULL, `title` longtext NOT NULL, `body` longtext NOT NULL, PRIMARY KEY (`id`), UNIQUE INDEX `revision_board_id_article_id_version` (`board_id`, `article_id`, `version`)) CHARSET utf8mb4 COLLATE utf8mb4_bin;

ALTER TABLE `board_counts` ADD COLUMN `closed_until` datetime(6) NULL;
