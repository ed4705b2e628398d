-- +goose Up
ALTER TABLE `articles` ADD COLUMN `body_image` varchar(255) NOT NULL DEFAULT '';
