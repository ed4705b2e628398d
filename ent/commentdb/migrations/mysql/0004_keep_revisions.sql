-- +goose Up
CREATE TABLE IF NOT EXISTS `revisions` (`id` bigint NOT NULL, `article_id` bigint NOT NULL, `comment_id` bigint NOT NULL, `version` bigint NOT NULL, `written_at` datetime(6) NOT NULL, `body` longtext NOT NULL, PRIMARY KEY (`id`), UNIQUE INDEX `revision_article_id_comment_id_version` (`article_id`, `comment_id`, `version`)) CHARSET utf8mb4 COLLATE utf8mb4_bin;
