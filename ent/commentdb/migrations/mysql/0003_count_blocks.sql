-- +goose Up
CREATE TABLE IF NOT EXISTS `blocks` (`id` bigint NOT NULL, `article_id` bigint NOT NULL, `last_path` varbinary(250) NOT NULL, `size` bigint NOT NULL, PRIMARY KEY (`id`), UNIQUE INDEX `block_article_id_last_path` (`article_id`, `last_path`)) CHARSET utf8mb4 COLLATE utf8mb4_bin;
