-- +goose Up
ALTER TABLE `users` ADD COLUMN `avatar` varchar(255) NOT NULL DEFAULT '';
