-- +goose Up
ALTER TABLE `followers` ADD INDEX `follower_follower_id` (`follower_id`);
