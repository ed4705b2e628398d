-- +goose Up
CREATE TABLE IF NOT EXISTS `beginnings` (`id` integer NOT NULL, `began_at` datetime NOT NULL, PRIMARY KEY (`id`));

CREATE TABLE IF NOT EXISTS `inboxes` (`id` integer NOT NULL, `mailed_kinds` text NOT NULL DEFAULT (''), `unsubscribe_key` text NOT NULL DEFAULT (''), `due_at` datetime NULL, `mailed_at` datetime NULL, `closed` bool NOT NULL DEFAULT (false), PRIMARY KEY (`id`));

CREATE INDEX `inbox_due_at` ON `inboxes` (`due_at`);

CREATE TABLE IF NOT EXISTS `likers` (`id` integer NOT NULL, `user_id` integer NOT NULL, `notification_id` integer NOT NULL, `actor_id` integer NOT NULL, PRIMARY KEY (`id`));

CREATE UNIQUE INDEX `liker_actor_id_notification_id` ON `likers` (`actor_id`, `notification_id`);

CREATE INDEX `liker_notification_id_id` ON `likers` (`notification_id`, `id`);

CREATE TABLE IF NOT EXISTS `notifications` (`id` integer NOT NULL, `user_id` integer NOT NULL, `subject` text NOT NULL, `position` integer NOT NULL DEFAULT (0), `kind` text NOT NULL, `actor_id` integer NOT NULL DEFAULT (0), `actor_count` integer NOT NULL, `article_id` integer NOT NULL, `board_id` integer NOT NULL, `comment_id` integer NOT NULL, `action_id` integer NOT NULL, `action_kind` text NOT NULL, `reason` text NOT NULL, `seen` bool NOT NULL DEFAULT (false), `owes_mail` bool NOT NULL DEFAULT (false), PRIMARY KEY (`id`));

CREATE UNIQUE INDEX `notification_user_id_subject` ON `notifications` (`user_id`, `subject`);

CREATE INDEX `notification_user_id_position` ON `notifications` (`user_id`, `position`);

CREATE INDEX `notification_user_id_seen_position` ON `notifications` (`user_id`, `seen`, `position`);

CREATE INDEX `notification_article_id_comment_id` ON `notifications` (`article_id`, `comment_id`);

CREATE INDEX `notification_actor_id` ON `notifications` (`actor_id`);

CREATE INDEX `notification_position` ON `notifications` (`position`);

CREATE TABLE IF NOT EXISTS `instances` (`id` integer NOT NULL, `holder` text NOT NULL, `pinged_at` datetime NOT NULL, `reserved_until` datetime NOT NULL, PRIMARY KEY (`id`));

CREATE TABLE IF NOT EXISTS `outbox` (`id` integer NOT NULL, `shard_key` integer NOT NULL, `lane` integer NOT NULL, `topic` text NOT NULL, `payload` blob NOT NULL, `created_at` datetime NOT NULL, `trace` text NOT NULL DEFAULT (''), PRIMARY KEY (`id`));
