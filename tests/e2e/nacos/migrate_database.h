#pragma once

#include <string>

#include "common/base/crypto.h"
#include "tests/e2e/apollo/mariadb.h"
#include "tests/support/operator.h"

namespace serin::test {

// A new database with Nacos's tables and the rows of migrate_rows.sql, in which the user `orders`
// has the password `old-secret`. A test program's databases share one MariaDB.
class NacosDatabase {
 public:
  NacosDatabase() : name_(UniqueId("nacos")) {
    Server().Run("CREATE DATABASE `" + name_ + "`");
    for (const char* script : {"migrate_tables.sql", "migrate_rows.sql"})
      Run(Must(files::ReadFile(SourceFile(absl::StrCat("tests/e2e/nacos/", script)))));
    SetPassword("orders", "old-secret");
  }

  std::string url() const {
    return absl::StrCat("mysql://reader:p%40ss@", Server().address(), "/", name_);
  }

  void Run(const std::string& sql) const { Server().Run(absl::StrCat("USE `", name_, "`;", sql)); }

  void SetPassword(const std::string& user, const std::string& password) const {
    Run(absl::StrCat("UPDATE users SET password = '",
                     crypto::Bcrypt(password, "$2a$04$abcdefghijklmnopqrstuu"),
                     "' WHERE username = '", user, "'"));
  }

  // As Nacos updates a config of the default tenant.
  void Publish(const std::string& data_id, const std::string& text) const {
    Run(absl::StrCat(HistoryRow("U", data_id), "UPDATE config_info SET content = '", text,
                     "', md5 = MD5('", text, "')", Where(data_id)));
  }

  void Delete(const std::string& data_id) const {
    Run(absl::StrCat(HistoryRow("D", data_id), "DELETE FROM config_info", Where(data_id)));
  }

 private:
  static const MariaDb& Server() {
    static const MariaDb kServer;
    return kServer;
  }

  static std::string Where(const std::string& data_id) {
    return absl::StrCat(" WHERE tenant_id = '' AND data_id = '", data_id, "';");
  }

  static std::string HistoryRow(const std::string& operation, const std::string& data_id) {
    return absl::StrCat("INSERT INTO his_config_info (group_id, data_id, content, op_type) ",
                        "SELECT group_id, data_id, content, '", operation, "' FROM config_info",
                        Where(data_id));
  }

  std::string name_;
};

}  // namespace serin::test
