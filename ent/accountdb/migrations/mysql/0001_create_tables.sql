-- +goose Up
CREATE TABLE IF NOT EXISTS `sessions` (`id` bigint NOT NULL, `user_id` bigint NOT NULL, `token_hash` varbinary(64) NOT NULL, `expires_at` datetime(6) NOT NULL, PRIMARY KEY (`id`), UNIQUE INDEX `session_token_hash` (`token_hash`), INDEX `session_user_id` (`user_id`), INDEX `session_expires_at` (`expires_at`)) CHARSET utf8mb4 COLLATE utf8mb4_bin;

CREATE TABLE IF NOT EXISTS `users` (`id` bigint NOT NULL, `handle` varchar(255) NOT NULL, `handle_key` varbinary(180) NOT NULL, `password_hash` varchar(255) NOT NULL, `display_name` longtext NOT NULL, `bio` longtext NOT NULL, `role` varchar(255) NOT NULL, `banned` bool NOT NULL DEFAULT false, `version` bigint NOT NULL DEFAULT 1, PRIMARY KEY (`id`), UNIQUE INDEX `user_handle_key` (`handle_key`), INDEX `user_role` (`role`)) CHARSET utf8mb4 COLLATE utf8mb4_bin;

CREATE TABLE IF NOT EXISTS `instances` (`id` bigint NOT NULL, `holder` varchar(255) NOT NULL, `pinged_at` datetime(6) NOT NULL, `reserved_until` datetime(6) NOT NULL, PRIMARY KEY (`id`)) CHARSET utf8mb4 COLLATE utf8mb4_bin;

CREATE TABLE IF NOT EXISTS `outbox` (`id` bigint NOT NULL, `shard_key` bigint NOT NULL, `lane` bigint NOT NULL, `topic` varchar(255) NOT NULL, `payload` mediumblob NOT NULL, `created_at` datetime(6) NOT NULL, `trace` varchar(255) NOT NULL DEFAULT '', PRIMARY KEY (`id`)) CHARSET utf8mb4 COLLATE utf8mb4_bin;
