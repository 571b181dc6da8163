-- An installation that has been lived in. `shop` overrides a public namespace of `base`.

USE ApolloPortalDB;
INSERT INTO App (AppId, Name, OrgId, OwnerName, IsDeleted) VALUES
  ('shop', 'An earlier shop', '', '', 1), ('shop', '店铺', 'T1', 'ada', 0),
  ('base', 'Base', 'T1', 'grace', 0), ('gone', 'Gone', 'T1', 'ada', 1);
INSERT INTO AppNamespace (AppId, Name, Format, IsPublic, IsDeleted) VALUES
  ('shop', 'application', 'properties', 0, 0), ('shop', 'db.yml', 'yml', 0, 0),
  ('shop', 'dropped', 'properties', 0, 1), ('base', 'T1.mq', 'properties', 1, 0);
INSERT INTO ServerConfig (`Key`, Value) VALUES ('superAdmin', 'apollo, ');
INSERT INTO Users (Username, Password, UserDisplayName, Email, Enabled) VALUES
  ('apollo', 'a bcrypt hash', 'Apollo', NULL, 1), ('ada', '', 'Ada', 'ada@example.com', 1),
  ('left', '', NULL, '', 0), ('张三', '', '', '', 1);
INSERT INTO Role (Id, RoleName, IsDeleted) VALUES
  (1, 'Master+shop', 0), (2, 'ModifyNamespace+shop+application', 0),
  (3, 'ReleaseNamespace+shop+application+DEV', 0),
  (4, 'ReleaseNamespacesInCluster+shop+PRO+default', 0), (5, 'Master+base', 1),
  (6, 'CreateApplication+SystemRole', 0), (7, 'ManageAppMaster+shop', 0),
  (8, 'ModifyNamespace+shop+application+UAT', 0);
INSERT INTO UserRole (UserId, RoleId, IsDeleted) VALUES
  ('ada', 1, 1), ('ada', 1, 0), ('ada', 5, 0), ('ada', 7, 0), ('left', 1, 1),
  ('from-ldap', 4, 0), ('from-ldap', 8, 0);
INSERT INTO Consumer (Id, AppId, Name, IsDeleted) VALUES (1, 'ci', 'CI', 0), (2, 'old', 'Old', 1);
INSERT INTO ConsumerToken (ConsumerId, Token, Expires, IsDeleted) VALUES
  (1, 'token-of-ci', DEFAULT, 0), (1, 'expired-token', '2020-01-01', 0),
  (1, 'deleted-token', DEFAULT, 1), (2, 'token-of-old', DEFAULT, 0);
INSERT INTO ConsumerRole (ConsumerId, RoleId) VALUES (1, 2), (1, 3), (1, 6), (2, 1);

USE DevDB;
SET @branch = '20240301120000-0123456789abcdef', @ended = '20230101120000-fedcba9876543210';
INSERT INTO Cluster (Id, AppId, Name, ParentClusterId, IsDeleted) VALUES
  (1, 'shop', 'default', 0, 0), (2, 'shop', 'eu', 0, 0), (3, 'shop', 'closed', 0, 1),
  (4, 'shop', @ended, 1, 1), (5, 'shop', @branch, 1, 0), (6, 'base', 'default', 0, 0);
INSERT INTO Namespace (Id, AppId, ClusterName, NamespaceName, IsDeleted) VALUES
  (1, 'shop', 'default', 'application', 0), (2, 'shop', 'default', 'db.yml', 0),
  (3, 'shop', 'default', 'T1.mq', 0), (4, 'shop', 'eu', 'application', 0),
  (5, 'shop', 'default', 'dropped', 1), (6, 'shop', @ended, 'application', 1),
  (7, 'shop', @branch, 'application', 0), (8, 'base', 'default', 'T1.mq', 0);
INSERT INTO Item (NamespaceId, `Key`, Value, Type, Comment, LineNum, IsDeleted) VALUES
  (1, 'timeout', '99', 1, 'Seconds', 3, 0), (1, '', '', 0, '# Basics', 1, 0),
  (1, 'pool', '1', 0, NULL, 2, 0), (1, 'pool', '8', 0, NULL, 4, 0),
  (1, 'removed', 'x', 0, NULL, 5, 1), (1, 'legacy', 'on', 0, NULL, 6, 0),
  (2, 'content', 'host: 😀', 0, NULL, 1, 0), (3, 'queue', 'own', 0, NULL, 1, 0),
  (4, 'timeout', 'never published', 0, NULL, 1, 0),
  (7, 'timeout', '6', 0, NULL, 1, 0), (7, 'pool', '8', 0, NULL, 2, 0),
  (8, 'host', 'mq', 0, NULL, 1, 0), (8, 'queue', 'shared', 0, NULL, 2, 0);
INSERT INTO `Release` (Id, AppId, ClusterName, NamespaceName, Name, Configurations, IsAbandoned,
                       IsDeleted) VALUES
  (1, 'shop', 'default', 'application', 'first', '{"timeout":"10"}', 0, 0),
  (2, 'shop', 'default', 'application', 'a mistake', '{"timeout":"0"}', 1, 0),
  (3, 'shop', 'default', 'application', 'good', '{"pool":"8","timeout":"30","legacy":"on"}', 0, 0),
  (4, 'shop', 'default', 'application', 'another mistake', '{"timeout":"99"}', 1, 0),
  (5, 'shop', 'default', 'application', 'of an earlier shop', '{"timeout":"x"}', 0, 1),
  (6, 'shop', @branch, 'application', 'gray', '{"pool":"8","timeout":"5"}', 0, 0),
  (7, 'shop', 'default', 'db.yml', 'db', '{"content":"host: 😀"}', 0, 0),
  (8, 'shop', 'default', 'T1.mq', 'own', '{"queue":"own"}', 0, 0),
  (9, 'base', 'default', 'T1.mq', 'shared', '{"host":"mq","queue":"shared"}', 0, 0);
INSERT INTO ReleaseHistory (AppId, ClusterName, NamespaceName, BranchName, ReleaseId, Operation,
                            OperationContext) VALUES
  ('shop', 'default', 'application', @branch, 6, 2, '{"branchReleaseKeys":["timeout","pool"]}');
INSERT INTO GrayReleaseRule (AppId, ClusterName, NamespaceName, BranchName, Rules, BranchStatus) VALUES
  ('shop', 'default', 'application', @ended, '[]', 2),
  ('shop', 'default', 'application', @branch, '[{"clientAppId":"shop","clientIpList":["*"]}]', 1),
  ('shop', 'default', 'application', @branch,
   '[{"clientAppId":"shop","clientIpList":["10.0.0.1","10.1.0.0/16"],"clientLabelList":["canary"]}]', 1);

USE ProDB;
-- As before Apollo 2.1.
ALTER TABLE Item DROP Type;
ALTER TABLE AccessKey DROP Mode;
INSERT INTO Cluster (Id, AppId, Name) VALUES (1, 'shop', 'default');
INSERT INTO Namespace (Id, AppId, ClusterName, NamespaceName) VALUES
  (1, 'shop', 'default', 'application');
INSERT INTO Item (NamespaceId, `Key`, Value, LineNum) VALUES (1, 'timeout', '1', 1);
INSERT INTO `Release` (Id, AppId, ClusterName, NamespaceName, Name, Configurations) VALUES
  (3, 'shop', 'default', 'application', 'live', '{"timeout":"1"}');
INSERT INTO AccessKey (AppId, Secret, IsEnabled, IsDeleted) VALUES
  ('shop', 'live-key', 1, 0), ('shop', 'disabled-key', 0, 0), ('shop', 'deleted-key', 1, 1);
