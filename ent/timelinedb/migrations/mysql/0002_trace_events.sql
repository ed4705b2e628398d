-- +goose Up
ALTER TABLE `outbox` ADD COLUMN `trace` varchar(255) NOT NULL DEFAULT '';
