-- +goose Up
CREATE TABLE IF NOT EXISTS `deletions` (`id` integer NOT NULL, `handle_hash` text NOT NULL, `deletes_posts` bool NOT NULL, `ended_at` datetime NOT NULL, `sent_at` datetime NOT NULL, `due_at` datetime NULL, PRIMARY KEY (`id`));

CREATE UNIQUE INDEX `deletion_handle_hash` ON `deletions` (`handle_hash`);

CREATE INDEX `deletion_due_at` ON `deletions` (`due_at`);
