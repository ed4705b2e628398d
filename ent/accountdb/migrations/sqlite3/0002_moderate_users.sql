-- +goose Up
CREATE TABLE IF NOT EXISTS `bans` (`id` integer NOT NULL, `user_id` integer NOT NULL, `action_id` integer NOT NULL, `reason` text NOT NULL, `ends_at` datetime NULL, `hides_profile` bool NOT NULL, `stopped` integer NOT NULL DEFAULT (0), `undone` bool NOT NULL DEFAULT (false), PRIMARY KEY (`id`));

CREATE UNIQUE INDEX `ban_user_id_action_id` ON `bans` (`user_id`, `action_id`);

CREATE TABLE IF NOT EXISTS `invites` (`id` integer NOT NULL, `code` text NOT NULL, `creator_id` integer NOT NULL, `uses_left` integer NOT NULL, `expires_at` datetime NOT NULL, PRIMARY KEY (`id`));

CREATE UNIQUE INDEX `invite_code` ON `invites` (`code`);

CREATE INDEX `invite_expires_at` ON `invites` (`expires_at`);

CREATE TABLE IF NOT EXISTS `sites` (`id` integer NOT NULL, `revision` integer NOT NULL DEFAULT (0), `reviews_new_members` bool NOT NULL DEFAULT (false), `reviews_words` bool NOT NULL DEFAULT (false), `choices` json NOT NULL, PRIMARY KEY (`id`));

-- Each banned user gets a ban with no end, under the user's own ID.
INSERT INTO `bans` (`id`, `user_id`, `action_id`, `reason`, `hides_profile`) SELECT `id`, `id`, 0, '', false FROM `users` WHERE `banned`;

ALTER TABLE `users` ADD COLUMN `banned_until` datetime NULL;

ALTER TABLE `users` ADD COLUMN `ban_reason` text NULL;

ALTER TABLE `users` ADD COLUMN `profile_hidden` bool NOT NULL DEFAULT (false);

ALTER TABLE `users` ADD COLUMN `on_probation` bool NOT NULL DEFAULT (false);

CREATE INDEX `user_banned` ON `users` (`banned`);
