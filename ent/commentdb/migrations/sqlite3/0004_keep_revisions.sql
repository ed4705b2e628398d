-- +goose Up
CREATE TABLE IF NOT EXISTS `revisions` (`id` integer NOT NULL, `article_id` integer NOT NULL, `comment_id` integer NOT NULL, `version` integer NOT NULL, `written_at` datetime NOT NULL, `body` text NOT NULL, PRIMARY KEY (`id`));

CREATE UNIQUE INDEX `revision_article_id_comment_id_version` ON `revisions` (`article_id`, `comment_id`, `version`);
