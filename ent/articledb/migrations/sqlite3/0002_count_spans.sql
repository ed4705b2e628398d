-- +goose Up
CREATE TABLE IF NOT EXISTS `spans` (`id` text NOT NULL, `board_id` integer NOT NULL, `shift` integer NOT NULL, `prefix` integer NOT NULL, `articles` integer NOT NULL, PRIMARY KEY (`id`));

CREATE INDEX `span_board_id_shift_prefix` ON `spans` (`board_id`, `shift`, `prefix`);

REPLACE INTO `spans` (`id`, `board_id`, `shift`, `prefix`, `articles`) SELECT `board_id` || ':54:' || `prefix`, `board_id`, 54, `prefix`, COUNT(*) FROM (SELECT `board_id`, `id` >> 54 AS `prefix` FROM `articles` WHERE `deleted` = 0) AS `live` GROUP BY `board_id`, `prefix`;

REPLACE INTO `spans` (`id`, `board_id`, `shift`, `prefix`, `articles`) SELECT `board_id` || ':48:' || `prefix`, `board_id`, 48, `prefix`, COUNT(*) FROM (SELECT `board_id`, `id` >> 48 AS `prefix` FROM `articles` WHERE `deleted` = 0) AS `live` GROUP BY `board_id`, `prefix`;

REPLACE INTO `spans` (`id`, `board_id`, `shift`, `prefix`, `articles`) SELECT `board_id` || ':42:' || `prefix`, `board_id`, 42, `prefix`, COUNT(*) FROM (SELECT `board_id`, `id` >> 42 AS `prefix` FROM `articles` WHERE `deleted` = 0) AS `live` GROUP BY `board_id`, `prefix`;
