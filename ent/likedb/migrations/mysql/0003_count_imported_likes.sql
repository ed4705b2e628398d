-- +goose Up
ALTER TABLE `like_counts` ADD COLUMN `imported` bigint NOT NULL DEFAULT 0;
