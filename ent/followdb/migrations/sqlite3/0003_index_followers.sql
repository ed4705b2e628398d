-- +goose Up
CREATE INDEX `follower_follower_id` ON `followers` (`follower_id`);
