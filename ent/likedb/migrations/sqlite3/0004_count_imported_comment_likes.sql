-- +goose Up
ALTER TABLE `comment_like_counts` ADD COLUMN `imported` integer NOT NULL DEFAULT (0);
