-- +goose Up
ALTER TABLE `outbox` ADD COLUMN `trace` text NOT NULL DEFAULT ('');
