-- +goose Up
ALTER TABLE `users` ADD COLUMN `avatar` text NOT NULL DEFAULT ('');
