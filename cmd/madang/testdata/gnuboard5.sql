-- A made-up site in the shape of Gnuboard 5's tables, with the columns that matter for a move.
SET NAMES utf8mb4, sql_mode = '';

CREATE TABLE g5_config (
  cf_title varchar(255), cf_admin varchar(100), cf_use_point tinyint, cf_use_email_certify tinyint, cf_bbs_rewrite tinyint, cf_register_level tinyint
) ENGINE=MyISAM CHARSET=utf8mb3;
INSERT INTO g5_config VALUES ('마을', 'admin', 1, 1, 1, 2);

CREATE TABLE g5_member (
  mb_no int AUTO_INCREMENT PRIMARY KEY, mb_id varchar(20) NOT NULL UNIQUE, mb_password varchar(255) NOT NULL, mb_name varchar(255) NOT NULL,
  mb_nick varchar(255) NOT NULL, mb_email varchar(255) NOT NULL, mb_datetime datetime NOT NULL, mb_leave_date varchar(8) NOT NULL,
  mb_intercept_date varchar(8) NOT NULL, mb_email_certify datetime NOT NULL
) ENGINE=MyISAM CHARSET=utf8mb3;
SET @hash = 'sha256:12000:c2FsdHNhbHRzYWx0c2FsdHNhbHRzYWx0:Y1F2bdXL3qd0ohk3s2ZC4Stjnnv6wyPK';
INSERT INTO g5_member VALUES
  (1, 'admin', @hash, '실명', '최고관리자', 'admin@example.com', '2008-01-01 00:00:00', '', '', '0000-00-00 00:00:00'),
  (2, 'minji', @hash, '실명', '민지', 'minji@example.com', '2008-02-01 09:00:00', '', '', '2008-02-01 09:01:00'),
  (3, 'jun', @hash, '실명', '준', 'jun@example.com', '2014-01-01 00:00:00', '', '20200101', '2014-01-01 00:00:00'),
  (4, 'leaver', @hash, '실명', '떠난이', 'leaver@example.com', '2014-01-01 00:00:00', '20190101', '', '2014-01-01 00:00:00'),
  (5, 'pending', @hash, '실명', '대기', 'pending@example.com', '2014-01-01 00:00:00', '', '', '0000-00-00 00:00:00');

CREATE TABLE g5_group (gr_id varchar(10) PRIMARY KEY, gr_use_access tinyint NOT NULL) ENGINE=MyISAM CHARSET=utf8mb3;
INSERT INTO g5_group VALUES ('open', 0), ('closed', 1);

CREATE TABLE g5_board (
  bo_table varchar(20) PRIMARY KEY, gr_id varchar(255) NOT NULL, bo_subject varchar(255) NOT NULL, bo_list_level tinyint NOT NULL,
  bo_read_level tinyint NOT NULL, bo_read_point int NOT NULL, bo_use_secret tinyint NOT NULL, bo_notice text NOT NULL,
  bo_use_cert enum('', 'cert', 'adult', 'hp-cert', 'hp-adult') NOT NULL
) ENGINE=MyISAM CHARSET=utf8mb3;
INSERT INTO g5_board VALUES
  ('free', 'open', '자유게시판', 1, 1, 0, 1, '11,1', ''), ('inner_room', 'open', '회원', 1, 2, 0, 0, '', ''), ('paid', 'open', '포인트', 1, 1, -5, 0, '', ''),
  ('elders', 'open', '정회원', 1, 5, 0, 0, '', ''), ('club', 'closed', '모임', 1, 1, 0, 0, '', ''), ('adults', 'open', '성인', 1, 1, 0, 0, '', 'adult');

CREATE TABLE g5_write_free (
  wr_id int AUTO_INCREMENT PRIMARY KEY, wr_num int NOT NULL, wr_reply varchar(10) NOT NULL, wr_parent int NOT NULL, wr_is_comment tinyint NOT NULL,
  wr_comment int NOT NULL, wr_comment_reply varchar(5) NOT NULL, wr_option set('html1', 'html2', 'secret', 'mail') NOT NULL,
  wr_subject varchar(255) NOT NULL, wr_content text NOT NULL, wr_link1 text NOT NULL, wr_link2 text NOT NULL, wr_hit int NOT NULL, wr_good int NOT NULL,
  mb_id varchar(20) NOT NULL, wr_name varchar(255) NOT NULL, wr_datetime datetime NOT NULL, KEY (wr_num, wr_reply, wr_parent)
) ENGINE=MyISAM CHARSET=utf8mb3;
CREATE TABLE g5_write_inner_room LIKE g5_write_free;
CREATE TABLE g5_write_paid LIKE g5_write_free;
CREATE TABLE g5_write_elders LIKE g5_write_free;
CREATE TABLE g5_write_club LIKE g5_write_free;
CREATE TABLE g5_write_adults LIKE g5_write_free;

INSERT INTO g5_write_free VALUES
  (1, -1, '', 1, 0, 6, '', '', '첫 글', '"따옴표", *별* <b>\r\nC:\\new\t끝', '', '', 31, 3, 'Minji', '민지', '2009-03-01 09:00:00'),
  (2, -1, '', 1, 1, 1, '', '', '', '댓글', '', '', 0, 0, 'jun', '준', '2014-03-01 09:00:00'),
  (3, -1, '', 1, 1, 2, '', 'secret', '', '비밀 댓글', '', '', 0, 0, 'jun', '준', '2014-03-02 09:00:00'),
  (4, -1, '', 1, 1, 1, 'A', '', '', '답글', '', '', 0, 0, '', '지나가다', '2014-03-03 09:00:00'),
  (5, -1, '', 1, 1, 1, 'B', '', '', '둘째 답글', '', '', 0, 0, 'leaver', '떠난이', '2014-03-04 09:00:00'),
  (6, -1, '', 1, 1, 1, 'AA', '', '', '답글의 답글', '', '', 0, 0, 'minji', '민지', '2014-03-05 09:00:00'),
  (7, -1, 'A', 7, 0, 0, '', 'html2,mail', 'Re: 첫 글', '<b>굵게</b>\n다음 줄<script>x()</script>', '', '', 1, 0, '', '손님', '2015-01-01 09:00:00'),
  (8, -2, '', 8, 0, 1, '', 'html1,secret', '비밀글', '<p>비밀 본문</p>', '', '', 2, 0, 'minji', '민지', '2016-01-01 09:00:00'),
  (9, -2, '', 8, 1, 1, '', '', '', '비밀글의 댓글', '', '', 0, 0, 'admin', '최고관리자', '2016-01-02 09:00:00'),
  (10, -3, '', 10, 0, 0, '', '', '사진', 'a < b\n사진', 'https://example.com/?a=1&b=2', '', 0, 0, 'jun', '준', '2017-01-01 09:00:00');
INSERT INTO g5_write_inner_room VALUES (1, -1, '', 1, 0, 0, '', '', '회원만', '회원 본문', '', '', 0, 0, 'jun', '준', '0000-00-00 00:00:00');

ALTER TABLE g5_write_free ADD ca_name varchar(255) NOT NULL;
ALTER TABLE g5_write_inner_room ADD ca_name varchar(255) NOT NULL;
ALTER TABLE g5_write_paid ADD ca_name varchar(255) NOT NULL;
ALTER TABLE g5_write_elders ADD ca_name varchar(255) NOT NULL;
ALTER TABLE g5_write_club ADD ca_name varchar(255) NOT NULL;
ALTER TABLE g5_write_adults ADD ca_name varchar(255) NOT NULL;
UPDATE g5_write_free SET ca_name = '일상' WHERE wr_id = 10;

CREATE TABLE g5_board_file (
  bo_table varchar(20), wr_id int, bf_no int, bf_file varchar(255) NOT NULL, bf_type tinyint NOT NULL, bf_source varchar(255) NOT NULL,
  PRIMARY KEY (bo_table, wr_id, bf_no)
) ENGINE=MyISAM CHARSET=utf8mb3;
INSERT INTO g5_board_file VALUES ('free', 10, 0, 'ab12_photo.jpg', 2, '사진.jpg'), ('free', 10, 1, 'ab12_notes.zip', 0, '회의록.zip');

CREATE TABLE g5_board_good (
  bg_id int AUTO_INCREMENT PRIMARY KEY, bo_table varchar(20) NOT NULL, wr_id int NOT NULL, mb_id varchar(20) NOT NULL, bg_flag varchar(255) NOT NULL,
  UNIQUE (bo_table, wr_id, mb_id)
) ENGINE=MyISAM CHARSET=utf8mb3;
INSERT INTO g5_board_good VALUES (1, 'free', 1, 'admin', 'good'), (2, 'free', 1, 'leaver', 'good'), (3, 'free', 1, 'jun', 'nogood');
