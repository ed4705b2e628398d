-- +goose Up
CREATE TABLE IF NOT EXISTS `beginnings` (`id` bigint NOT NULL, `began_at` datetime(6) NOT NULL, PRIMARY KEY (`id`)) CHARSET utf8mb4 COLLATE utf8mb4_bin;

CREATE TABLE IF NOT EXISTS `inboxes` (`id` bigint NOT NULL, `mailed_kinds` varchar(255) NOT NULL DEFAULT '', `unsubscribe_key` varchar(255) NOT NULL DEFAULT '', `due_at` datetime(6) NULL, `mailed_at` datetime(6) NULL, `closed` bool NOT NULL DEFAULT false, PRIMARY KEY (`id`), INDEX `inbox_due_at` (`due_at`)) CHARSET utf8mb4 COLLATE utf8mb4_bin;

CREATE TABLE IF NOT EXISTS `likers` (`id` bigint NOT NULL, `user_id` bigint NOT NULL, `notification_id` bigint NOT NULL, `actor_id` bigint NOT NULL, PRIMARY KEY (`id`), UNIQUE INDEX `liker_actor_id_notification_id` (`actor_id`, `notification_id`), INDEX `liker_notification_id_id` (`notification_id`, `id`)) CHARSET utf8mb4 COLLATE utf8mb4_bin;

CREATE TABLE IF NOT EXISTS `notifications` (`id` bigint NOT NULL, `user_id` bigint NOT NULL, `subject` varbinary(34) NOT NULL, `position` bigint NOT NULL DEFAULT 0, `kind` varbinary(16) NOT NULL, `actor_id` bigint NOT NULL DEFAULT 0, `actor_count` bigint NOT NULL, `article_id` bigint NOT NULL, `board_id` bigint NOT NULL, `comment_id` bigint NOT NULL, `action_id` bigint NOT NULL, `action_kind` varchar(255) NOT NULL, `reason` longtext NOT NULL, `seen` bool NOT NULL DEFAULT false, `owes_mail` bool NOT NULL DEFAULT false, PRIMARY KEY (`id`), UNIQUE INDEX `notification_user_id_subject` (`user_id`, `subject`), INDEX `notification_user_id_position` (`user_id`, `position`), INDEX `notification_user_id_seen_position` (`user_id`, `seen`, `position`), INDEX `notification_article_id_comment_id` (`article_id`, `comment_id`), INDEX `notification_actor_id` (`actor_id`), INDEX `notification_position` (`position`)) CHARSET utf8mb4 COLLATE utf8mb4_bin;

CREATE TABLE IF NOT EXISTS `instances` (`id` bigint NOT NULL, `holder` varchar(255) NOT NULL, `pinged_at` datetime(6) NOT NULL, `reserved_until` datetime(6) NOT NULL, PRIMARY KEY (`id`)) CHARSET utf8mb4 COLLATE utf8mb4_bin;

CREATE TABLE IF NOT EXISTS `outbox` (`id` bigint NOT NULL, `shard_key` bigint NOT NULL, `lane` bigint NOT NULL, `topic` varchar(255) NOT NULL, `payload` mediumblob NOT NULL, `created_at` datetime(6) NOT NULL, `trace` varchar(255) NOT NULL DEFAULT '', PRIMARY KEY (`id`)) CHARSET utf8mb4 COLLATE utf8mb4_bin;
