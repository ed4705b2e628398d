-- +goose Up
ALTER TABLE `comments` ADD COLUMN `created_at` datetime NULL;

ALTER TABLE `comments` ADD COLUMN `author_name` text NOT NULL DEFAULT ('');
