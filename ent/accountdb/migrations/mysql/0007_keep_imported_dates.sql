-- +goose Up
ALTER TABLE `users` ADD COLUMN `created_at` datetime(6) NULL;
