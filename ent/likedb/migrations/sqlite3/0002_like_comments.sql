-- +goose Up
CREATE TABLE IF NOT EXISTS `comment_likes` (`id` integer NOT NULL, `article_id` integer NOT NULL, `comment_id` integer NOT NULL, `user_id` integer NOT NULL, `marks` json NULL, `withheld` bool NOT NULL DEFAULT (false), PRIMARY KEY (`id`));

CREATE UNIQUE INDEX `commentlike_article_id_comment_id_user_id` ON `comment_likes` (`article_id`, `comment_id`, `user_id`);

CREATE INDEX `commentlike_user_id_comment_id` ON `comment_likes` (`user_id`, `comment_id`);

CREATE TABLE IF NOT EXISTS `comment_like_counts` (`id` integer NOT NULL, `article_id` integer NOT NULL, `likes` integer NOT NULL DEFAULT (0), `version` integer NOT NULL DEFAULT (0), `closed` bool NOT NULL DEFAULT (false), PRIMARY KEY (`id`));

CREATE INDEX `commentlikecount_article_id` ON `comment_like_counts` (`article_id`);

CREATE INDEX `like_user_id_article_id` ON `likes` (`user_id`, `article_id`);

ALTER TABLE `likes` ADD COLUMN `marks` json NULL;

ALTER TABLE `likes` ADD COLUMN `withheld` bool NOT NULL DEFAULT (false);
