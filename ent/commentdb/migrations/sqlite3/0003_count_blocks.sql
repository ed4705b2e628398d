-- +goose Up
CREATE TABLE IF NOT EXISTS `blocks` (`id` integer NOT NULL, `article_id` integer NOT NULL, `last_path` text NOT NULL, `size` integer NOT NULL, PRIMARY KEY (`id`));

CREATE UNIQUE INDEX `block_article_id_last_path` ON `blocks` (`article_id`, `last_path`);
