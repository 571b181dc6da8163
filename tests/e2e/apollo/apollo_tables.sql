-- The columns of Apollo's tables that matter to a migration. The portal's database and each
-- environment's get them all.

CREATE TABLE Audited (
  Id int unsigned AUTO_INCREMENT PRIMARY KEY,
  IsDeleted bit(1) NOT NULL DEFAULT 0,
  DataChange_CreatedBy varchar(64) NOT NULL DEFAULT 'ada',
  DataChange_CreatedTime timestamp NOT NULL DEFAULT '2024-03-01 12:00:00',
  DataChange_LastModifiedBy varchar(64) DEFAULT 'grace',
  DataChange_LastTime timestamp NULL DEFAULT '2024-03-02 12:00:00'
);

CREATE TABLE App LIKE Audited;
ALTER TABLE App ADD (AppId varchar(64), Name varchar(500), OrgId varchar(32), OrgName varchar(64),
  OwnerName varchar(500), OwnerEmail varchar(500));
CREATE TABLE AppNamespace LIKE Audited;
ALTER TABLE AppNamespace ADD (AppId varchar(64), Name varchar(32), Format varchar(32),
  IsPublic bit(1) DEFAULT 0, Comment varchar(64));
CREATE TABLE ServerConfig LIKE Audited;
ALTER TABLE ServerConfig ADD (`Key` varchar(64), Value varchar(2048));
CREATE TABLE Cluster LIKE Audited;
ALTER TABLE Cluster ADD (AppId varchar(64), Name varchar(32), ParentClusterId int unsigned DEFAULT 0);
CREATE TABLE Namespace LIKE Audited;
ALTER TABLE Namespace ADD (AppId varchar(64), ClusterName varchar(32), NamespaceName varchar(32));
CREATE TABLE Item LIKE Audited;
ALTER TABLE Item ADD (NamespaceId int unsigned, `Key` varchar(128), Type tinyint unsigned DEFAULT 0,
  Value longtext, Comment varchar(1024), LineNum int unsigned);
CREATE TABLE `Release` LIKE Audited;
ALTER TABLE `Release` ADD (AppId varchar(64), ClusterName varchar(32), NamespaceName varchar(32),
  Name varchar(64), Comment varchar(256), Configurations longtext, IsAbandoned bit(1) DEFAULT 0);
CREATE TABLE ReleaseHistory LIKE Audited;
ALTER TABLE ReleaseHistory ADD (AppId varchar(64), ClusterName varchar(32),
  NamespaceName varchar(32), BranchName varchar(32), ReleaseId int unsigned,
  Operation tinyint unsigned, OperationContext longtext);
CREATE TABLE GrayReleaseRule LIKE Audited;
ALTER TABLE GrayReleaseRule ADD (AppId varchar(64), ClusterName varchar(32),
  NamespaceName varchar(32), BranchName varchar(32), Rules text,
  BranchStatus tinyint DEFAULT 1);
CREATE TABLE AccessKey LIKE Audited;
ALTER TABLE AccessKey ADD (AppId varchar(64), Secret varchar(128), Mode tinyint unsigned DEFAULT 0,
  IsEnabled bit(1) DEFAULT 1);
CREATE TABLE Role LIKE Audited;
ALTER TABLE Role ADD (RoleName varchar(256));
CREATE TABLE UserRole LIKE Audited;
ALTER TABLE UserRole ADD (UserId varchar(128), RoleId int unsigned);
CREATE TABLE Consumer LIKE Audited;
ALTER TABLE Consumer ADD (AppId varchar(64), Name varchar(500));
CREATE TABLE ConsumerToken LIKE Audited;
ALTER TABLE ConsumerToken ADD (ConsumerId int unsigned, Token varchar(128), RateLimit int DEFAULT 0,
  Expires datetime DEFAULT '2099-01-01 00:00:00');
CREATE TABLE ConsumerRole LIKE Audited;
ALTER TABLE ConsumerRole ADD (ConsumerId int unsigned, RoleId int unsigned);
CREATE TABLE Users (Id int unsigned AUTO_INCREMENT PRIMARY KEY, Username varchar(64),
  Password varchar(512), UserDisplayName varchar(512), Email varchar(64), Enabled tinyint);
