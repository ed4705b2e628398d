-- +goose Up
CREATE TABLE IF NOT EXISTS `spans` (`id` varbinary(48) NOT NULL, `board_id` bigint NOT NULL, `shift` bigint NOT NULL, `prefix` bigint NOT NULL, `articles` bigint NOT NULL, PRIMARY KEY (`id`), INDEX `span_board_id_shift_prefix` (`board_id`, `shift`, `prefix`)) CHARSET utf8mb4 COLLATE utf8mb4_bin;

REPLACE INTO `spans` (`id`, `board_id`, `shift`, `prefix`, `articles`) SELECT CONCAT(`board_id`, ':54:', `prefix`), `board_id`, 54, `prefix`, COUNT(*) FROM (SELECT `board_id`, `id` >> 54 AS `prefix` FROM `articles` WHERE `deleted` = 0) AS `live` GROUP BY `board_id`, `prefix`;

REPLACE INTO `spans` (`id`, `board_id`, `shift`, `prefix`, `articles`) SELECT CONCAT(`board_id`, ':48:', `prefix`), `board_id`, 48, `prefix`, COUNT(*) FROM (SELECT `board_id`, `id` >> 48 AS `prefix` FROM `articles` WHERE `deleted` = 0) AS `live` GROUP BY `board_id`, `prefix`;

REPLACE INTO `spans` (`id`, `board_id`, `shift`, `prefix`, `articles`) SELECT CONCAT(`board_id`, ':42:', `prefix`), `board_id`, 42, `prefix`, COUNT(*) FROM (SELECT `board_id`, `id` >> 42 AS `prefix` FROM `articles` WHERE `deleted` = 0) AS `live` GROUP BY `board_id`, `prefix`;
