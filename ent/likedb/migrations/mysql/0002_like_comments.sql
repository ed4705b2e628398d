-- +goose Up
CREATE TABLE IF NOT EXISTS `comment_likes` (`id` bigint NOT NULL, `article_id` bigint NOT NULL, `comment_id` bigint NOT NULL, `user_id` bigint NOT NULL, `marks` json NULL, `withheld` bool NOT NULL DEFAULT false, PRIMARY KEY (`id`), UNIQUE INDEX `commentlike_article_id_comment_id_user_id` (`article_id`, `comment_id`, `user_id`), INDEX `commentlike_user_id_comment_id` (`user_id`, `comment_id`)) CHARSET utf8mb4 COLLATE utf8mb4_bin;

CREATE TABLE IF NOT EXISTS `comment_like_counts` (`id` bigint NOT NULL, `article_id` bigint NOT NULL, `likes` bigint NOT NULL DEFAULT 0, `version` bigint NOT NULL DEFAULT 0, `closed` bool NOT NULL DEFAULT false, PRIMARY KEY (`id`), INDEX `commentlikecount_article_id` (`article_id`)) CHARSET utf8mb4 COLLATE utf8mb4_bin;

ALTER TABLE `likes` ADD COLUMN `marks` json NULL, ADD COLUMN `withheld` bool NOT NULL DEFAULT false, ADD INDEX `like_user_id_article_id` (`user_id`, `article_id`);
