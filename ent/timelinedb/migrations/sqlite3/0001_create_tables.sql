-- +goose Up
CREATE TABLE IF NOT EXISTS `deliveries` (`id` text NOT NULL, `reader_id` integer NOT NULL, `article_id` integer NOT NULL, `board_id` integer NOT NULL, `author_id` integer NOT NULL, PRIMARY KEY (`id`));

CREATE INDEX `delivery_article_id` ON `deliveries` (`article_id`);

CREATE TABLE IF NOT EXISTS `merged_authors` (`id` integer NOT NULL, PRIMARY KEY (`id`));

CREATE TABLE IF NOT EXISTS `posts` (`id` integer NOT NULL, `board_id` integer NOT NULL, `author_id` integer NOT NULL, PRIMARY KEY (`id`));

CREATE INDEX `post_author_id_id` ON `posts` (`author_id`, `id`);

CREATE TABLE IF NOT EXISTS `instances` (`id` integer NOT NULL, `holder` text NOT NULL, `pinged_at` datetime NOT NULL, `reserved_until` datetime NOT NULL, PRIMARY KEY (`id`));

CREATE TABLE IF NOT EXISTS `outbox` (`id` integer NOT NULL, `shard_key` integer NOT NULL, `lane` integer NOT NULL, `topic` text NOT NULL, `payload` blob NOT NULL, `created_at` datetime NOT NULL, `trace` text NOT NULL DEFAULT (''), PRIMARY KEY (`id`));
