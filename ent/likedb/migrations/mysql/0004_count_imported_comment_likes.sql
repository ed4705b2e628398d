-- +goose Up
ALTER TABLE `comment_like_counts` ADD COLUMN `imported` bigint NOT NULL DEFAULT 0;
