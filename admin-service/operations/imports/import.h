#pragma once

#include <string>
#include <utility>

#include "absl/strings/str_cat.h"

#include "admin-service/config/catalog/catalog.h"
#include "admin-service/config/releases/publisher.h"
#include "serin/v1/imports.pb.h"

namespace serin::admin::imports {

using ReportedChange = v1::ImportDataResponse::Change;

// The state of one call of ImportData, which copies resources from a source such as Apollo or
// Nacos.
struct Import {
  db::Transaction& tx() const { return write.tx(); }

  // Reports a change, and begins its row in the audit trail.
  void Note(ReportedChange::Kind kind, const ResourceName& name, std::string summary,
            int count = 1) {
    write.BeginAuditRow();
    write.SetAuditResource(name);
    ReportedChange& change = *response.add_changes();
    change.set_kind(kind);
    change.set_resource(name.str());
    change.set_summary(std::move(summary));
    change.set_count(count);
  }

  template <typename... Parts>
  void Warn(const Parts&... parts) {
    response.add_warnings(absl::StrCat(parts...));
  }

  Write& write;
  Catalog& catalog;
  const Publisher& publisher;
  const v1::ImportDataRequest& request;
  v1::ImportDataResponse response;
};

// Creates or updates one resource from the source.
absl::Status ImportResource(Import& import, const v1::User& user);
absl::Status ImportResource(Import& import, const v1::ImportedToken& token);
absl::Status ImportResource(Import& import, const v1::App& app);
absl::Status ImportResource(Import& import, const v1::NamespaceDefinition& definition);
absl::Status ImportResource(Import& import, const v1::Cluster& cluster);
absl::Status ImportResource(Import& import, const v1::ImportedNamespace& given);
absl::Status ImportResource(Import& import, const v1::ImportedGrant& grant);
absl::Status ImportResource(Import& import, const v1::ImportedNacosBinding& given);
absl::Status ImportResource(Import& import, const v1::ImportedNacosUser& given);
absl::Status ImportResource(Import& import, const v1::ImportedService& given);

// Also opens the apps that the source serves without an access key. An app is opened at most once
// each time it becomes keyless at the source, and never if its own setting in Serin closes it.
absl::Status ImportAccessKeys(Import& import);

}  // namespace serin::admin::imports
