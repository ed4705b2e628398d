-- +goose Up
CREATE TABLE IF NOT EXISTS `actions` (`id` integer NOT NULL, `origin` integer NOT NULL, `kind` text NOT NULL, `actor_id` integer NOT NULL, `user_id` integer NOT NULL, `posts` json NULL, `reason` text NOT NULL, `until` datetime NULL, `hides_posts` bool NOT NULL DEFAULT (false), `role` text NOT NULL DEFAULT (''), `board_id` integer NOT NULL DEFAULT (0), `undone_at` datetime NULL, `undone_by` integer NOT NULL DEFAULT (0), `due_at` datetime NULL, `stage` integer NOT NULL DEFAULT (0), `after_id` integer NOT NULL DEFAULT (0), `progress` integer NOT NULL DEFAULT (0), `turn` integer NOT NULL DEFAULT (0), PRIMARY KEY (`id`));

CREATE UNIQUE INDEX `action_origin_kind_actor_id_user_id` ON `actions` (`origin`, `kind`, `actor_id`, `user_id`);

CREATE INDEX `action_origin_id` ON `actions` (`origin`, `id`);

CREATE INDEX `action_user_id_hides_posts` ON `actions` (`user_id`, `hides_posts`);

CREATE INDEX `action_due_at` ON `actions` (`due_at`);

CREATE TABLE IF NOT EXISTS `days` (`id` text NOT NULL, `sign_ups` integer NOT NULL, `articles` integer NOT NULL, `comments` integer NOT NULL, PRIMARY KEY (`id`));

CREATE TABLE IF NOT EXISTS `holds` (`id` text NOT NULL, `shard` integer NOT NULL, PRIMARY KEY (`id`));

CREATE INDEX `hold_shard` ON `holds` (`shard`);

CREATE TABLE IF NOT EXISTS `reports` (`id` integer NOT NULL, `post` text NOT NULL, `author_id` integer NOT NULL, `reporter_id` integer NOT NULL, `reason` text NOT NULL, `note` text NOT NULL, `filed_at` datetime NOT NULL, `closed` bool NOT NULL DEFAULT (false), PRIMARY KEY (`id`));

CREATE UNIQUE INDEX `report_post_reporter_id` ON `reports` (`post`, `reporter_id`);

CREATE INDEX `report_closed_post` ON `reports` (`closed`, `post`);

CREATE TABLE IF NOT EXISTS `subjects` (`id` text NOT NULL, PRIMARY KEY (`id`));

CREATE TABLE IF NOT EXISTS `instances` (`id` integer NOT NULL, `holder` text NOT NULL, `pinged_at` datetime NOT NULL, `reserved_until` datetime NOT NULL, PRIMARY KEY (`id`));

CREATE TABLE IF NOT EXISTS `outbox` (`id` integer NOT NULL, `shard_key` integer NOT NULL, `lane` integer NOT NULL, `topic` text NOT NULL, `payload` blob NOT NULL, `created_at` datetime NOT NULL, `trace` text NOT NULL DEFAULT (''), PRIMARY KEY (`id`));
