-- +goose Up
CREATE TABLE IF NOT EXISTS `revisions` (`id` integer NOT NULL, `board_id` integer NOT NULL, `article_id` integer NOT NULL, `version` integer NOT NULL, `written_at` datetime NOT NULL, `title` text NOT NULL, `body` text NOT NULL, PRIMARY KEY (`id`));

CREATE UNIQUE INDEX `revision_board_id_article_id_version` ON `revisions` (`board_id`, `article_id`, `version`);

ALTER TABLE `board_counts` ADD COLUMN `closed_until` datetime NULL;
