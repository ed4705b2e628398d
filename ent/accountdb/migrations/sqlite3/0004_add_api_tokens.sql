-- +goose Up
ALTER TABLE `sessions` ADD COLUMN `name` text NULL;

ALTER TABLE `sessions` ADD COLUMN `api_token` bool NOT NULL DEFAULT (false);

ALTER TABLE `sessions` ADD COLUMN `read_only` bool NOT NULL DEFAULT (false);
