INSERT INTO tenant_info VALUES ('7c1f-eu', 'Europe');

INSERT INTO config_info (tenant_id, group_id, data_id, content, app_name, c_desc) VALUES
  ('', 'DEFAULT_GROUP', 'orders.properties', '# seconds\ntimeout = 30\npool=8\nname=订单\n', NULL, 'Of orders'),
  ('', 'DEFAULT_GROUP', 'orders', 'server:\n  port: 80\n', NULL, NULL),
  ('', 'DEFAULT_GROUP', 'billing.yaml', 'rate:   7 # kept\n', 'billing', NULL),
  ('', 'shop', 'db.json', '{"host": "db"}', NULL, NULL),
  ('7c1f-eu', 'DEFAULT_GROUP', 'orders.properties', 'timeout=60\n', NULL, NULL);

-- An update's or a deletion's row has the text that it replaced.
INSERT INTO his_config_info (data_id, op_type, content, src_user, gmt_modified, publish_type) VALUES
  ('orders.properties', 'I', 'timeout=1', 'ada', '2024-03-01 08:00:00', 'formal'),
  ('orders.properties', 'U', 'timeout=1', 'bob', '2024-03-02 08:00:00', 'formal'),
  ('orders.properties', 'D', 'timeout=2', 'cy', '2024-03-03 08:00:00', 'formal'),
  ('orders.properties', 'I', 'timeout=3', 'dee', '2024-03-04 08:00:00', 'formal'),
  ('orders.properties', 'I', 'timeout=999', 'gray', '2024-03-05 08:00:00', 'gray'),
  ('orders.properties', 'U', 'timeout=3', 'eve', '2024-03-06 08:00:00', 'formal'),
  -- Its earlier rows have been pruned.
  ('billing.yaml', 'U', 'rate: 6', 'ada', '2024-03-07 08:00:00', 'formal'),
  ('gone.yaml', 'D', 'a: 1', 'ada', '2024-03-07 08:00:00', 'formal');

INSERT INTO config_info_gray (data_id, gray_name, gray_rule, content) VALUES
  ('orders.properties', 'tag_Canary', '{"type":"tag","expr":"Canary"}', 'timeout=6\npool=8\nname=订单'),
  ('orders.properties', 'beta', '{"type":"beta","expr":"10.0.0.7,10.0.0.8"}', 'timeout=5\nnew=1'),
  ('billing.yaml', 'tag_blue', '{"type":"tag","expr":"blue"}', 'other: true\n');
-- Left from before an upgrade to 2.5.
INSERT INTO config_info_beta (data_id, beta_ips, content) VALUES
  ('orders.properties', '10.0.0.9', 'timeout=stale');

-- Each password is `nacos`, until a test gives the user another.
SET @hash = '$2a$10$EuWPZHzz32dJN7jexM34MOeYirDdFAZm2kuWj7VEOJhhZkDrxfvUu';
INSERT INTO users VALUES ('nacos', @hash, TRUE), ('orders', @hash, TRUE), ('left', @hash, FALSE);
INSERT INTO roles VALUES ('nacos', 'ROLE_ADMIN'), ('orders', 'app'), ('left', 'ROLE_ADMIN');
INSERT INTO permissions VALUES
  ('app', ':*:*', 'r'), ('app', ':DEFAULT_GROUP:naming/*', 'rw'), ('app', 'console/users', 'w');
