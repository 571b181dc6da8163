-- The columns of Nacos 2.5's tables that a migration reads.
CREATE TABLE config_info (
  id bigint AUTO_INCREMENT PRIMARY KEY,
  tenant_id varchar(128) DEFAULT '',
  group_id varchar(128) DEFAULT 'DEFAULT_GROUP',
  data_id varchar(255) NOT NULL,
  content longtext NOT NULL,
  md5 varchar(32),
  app_name varchar(128),
  c_desc varchar(256),
  src_user text,
  gmt_modified datetime NOT NULL DEFAULT '2024-03-09 08:00:00',
  encrypted_data_key varchar(1024) NOT NULL DEFAULT '',
  UNIQUE (data_id, group_id, tenant_id)
) COLLATE utf8mb4_bin;
CREATE TRIGGER on_insert BEFORE INSERT ON config_info FOR EACH ROW SET NEW.md5 = MD5(NEW.content);

CREATE TABLE his_config_info (
  nid bigint unsigned AUTO_INCREMENT PRIMARY KEY,
  id bigint NOT NULL DEFAULT 0,
  tenant_id varchar(128) DEFAULT '',
  group_id varchar(128) NOT NULL DEFAULT 'DEFAULT_GROUP',
  data_id varchar(255) NOT NULL,
  content longtext NOT NULL,
  op_type char(10),
  src_user text,
  gmt_modified datetime NOT NULL DEFAULT '2024-03-09 08:00:00',
  encrypted_data_key varchar(1024) NOT NULL DEFAULT '',
  publish_type varchar(50) DEFAULT 'formal'
) COLLATE utf8mb4_bin;

CREATE TABLE config_info_beta (
  id bigint AUTO_INCREMENT PRIMARY KEY,
  tenant_id varchar(128) DEFAULT '',
  group_id varchar(128) NOT NULL DEFAULT 'DEFAULT_GROUP',
  data_id varchar(255) NOT NULL,
  content longtext NOT NULL,
  md5 varchar(32),
  src_user text,
  gmt_modified datetime NOT NULL DEFAULT '2024-03-09 08:00:00',
  beta_ips varchar(1024)
) COLLATE utf8mb4_bin;

CREATE TABLE config_info_tag LIKE config_info_beta;
ALTER TABLE config_info_tag CHANGE beta_ips tag_id varchar(128) NOT NULL;

CREATE TABLE config_info_gray LIKE config_info_beta;
ALTER TABLE config_info_gray
  CHANGE beta_ips gray_rule text NOT NULL,
  ADD gray_name varchar(128) NOT NULL DEFAULT '',
  MODIFY gmt_modified datetime(3) NOT NULL DEFAULT '2024-03-09 08:00:00.250';

CREATE TABLE tenant_info (tenant_id varchar(128), tenant_name varchar(128)) COLLATE utf8mb4_bin;
CREATE TABLE users (username varchar(50) PRIMARY KEY, password varchar(500), enabled boolean);
CREATE TABLE roles (username varchar(50), role varchar(50));
CREATE TABLE permissions (role varchar(50), resource varchar(128), action varchar(8));
