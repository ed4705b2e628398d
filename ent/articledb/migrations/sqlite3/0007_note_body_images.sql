-- +goose Up
ALTER TABLE `articles` ADD COLUMN `body_image` text NOT NULL DEFAULT ('');
