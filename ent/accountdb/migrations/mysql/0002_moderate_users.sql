-- +goose Up
CREATE TABLE IF NOT EXISTS `bans` (`id` bigint NOT NULL, `user_id` bigint NOT NULL, `action_id` bigint NOT NULL, `reason` longtext NOT NULL, `ends_at` datetime(6) NULL, `hides_profile` bool NOT NULL, `stopped` bigint NOT NULL DEFAULT 0, `undone` bool NOT NULL DEFAULT false, PRIMARY KEY (`id`), UNIQUE INDEX `ban_user_id_action_id` (`user_id`, `action_id`)) CHARSET utf8mb4 COLLATE utf8mb4_bin;

CREATE TABLE IF NOT EXISTS `invites` (`id` bigint NOT NULL, `code` varbinary(64) NOT NULL, `creator_id` bigint NOT NULL, `uses_left` bigint NOT NULL, `expires_at` datetime(6) NOT NULL, PRIMARY KEY (`id`), UNIQUE INDEX `invite_code` (`code`), INDEX `invite_expires_at` (`expires_at`)) CHARSET utf8mb4 COLLATE utf8mb4_bin;

CREATE TABLE IF NOT EXISTS `sites` (`id` bigint NOT NULL, `revision` bigint NOT NULL DEFAULT 0, `reviews_new_members` bool NOT NULL DEFAULT false, `reviews_words` bool NOT NULL DEFAULT false, `choices` json NOT NULL, PRIMARY KEY (`id`)) CHARSET utf8mb4 COLLATE utf8mb4_bin;

-- Each banned user gets a ban with no end, under the user's own ID.
INSERT IGNORE INTO `bans` (`id`, `user_id`, `action_id`, `reason`, `hides_profile`) SELECT `id`, `id`, 0, '', false FROM `users` WHERE `banned`;

ALTER TABLE `users` ADD COLUMN `banned_until` datetime(6) NULL, ADD COLUMN `ban_reason` longtext NULL, ADD COLUMN `profile_hidden` bool NOT NULL DEFAULT false, ADD COLUMN `on_probation` bool NOT NULL DEFAULT false, ADD INDEX `user_banned` (`banned`);
