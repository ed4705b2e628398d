-- +goose Up
ALTER TABLE `like_counts` ADD COLUMN `imported` integer NOT NULL DEFAULT (0);
