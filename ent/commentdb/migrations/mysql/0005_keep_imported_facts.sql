-- +goose Up
ALTER TABLE `comments` ADD COLUMN `created_at` datetime(6) NULL, ADD COLUMN `author_name` varchar(255) NOT NULL DEFAULT '';
