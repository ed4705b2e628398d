-- +goose Up
ALTER TABLE `sessions` ADD COLUMN `name` longtext NULL, ADD COLUMN `api_token` bool NOT NULL DEFAULT false, ADD COLUMN `read_only` bool NOT NULL DEFAULT false;
