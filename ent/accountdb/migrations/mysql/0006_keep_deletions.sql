-- +goose Up
CREATE TABLE IF NOT EXISTS `deletions` (`id` bigint NOT NULL, `handle_hash` varbinary(64) NOT NULL, `deletes_posts` bool NOT NULL, `ended_at` datetime(6) NOT NULL, `sent_at` datetime(6) NOT NULL, `due_at` datetime(6) NULL, PRIMARY KEY (`id`), INDEX `deletion_due_at` (`due_at`), UNIQUE INDEX `deletion_handle_hash` (`handle_hash`)) CHARSET utf8mb4 COLLATE utf8mb4_bin;
