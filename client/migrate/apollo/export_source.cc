// An export of Apollo's. Entries are known by the ends of their paths, so one that has been
// unpacked and packed again inside a folder is read the same.

#include <algorithm>

#include "absl/strings/match.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"

#include "client/migrate/apollo/exported_items.h"
#include "client/migrate/apollo/inventory.h"
#include "client/migrate/archive.h"
#include "common/apollo/app.h"
#include "common/apollo/json.h"
#include "common/base/error.h"
#include "common/base/macros.h"
#include "common/base/quote.h"
#include "common/model/format.h"
#include "common/model/formats/text.h"

namespace serin::cli {
namespace {

struct EntryPath {
  enum class Kind : uint8_t { kJunk, kUnknown, kApp, kDefinition, kCluster, kNamespace };

  EntryPath(const Archive& archive, size_t entry)
      : parts(archive.PathOf(entry)), is_junk(archive.IsJunk(entry)) {}

  // Counted from the end, where 0 is the file's own name.
  std::string Part(size_t back) const {
    return back < parts.size() ? parts[parts.size() - 1 - back] : "";
  }

  Kind kind() const {
    const std::string file = Part(0);
    if (is_junk || file.front() == '.') return Kind::kJunk;
    if (file == "app.metadata") return Kind::kApp;
    const auto pluses = std::ranges::count(file, '+');
    if (pluses == 1 && absl::EndsWith(file, ".appnamespace.metadata")) return Kind::kDefinition;
    if (parts.size() < 3) return Kind::kUnknown;
    if (pluses == 2) return Kind::kNamespace;
    return absl::EndsWith(file, ".cluster.metadata") ? Kind::kCluster : Kind::kUnknown;
  }

  // For a cluster or a namespace, with Apollo's name for the environment.
  absl::StatusOr<ResourceName> Resource() const {
    std::vector<std::string> ids = absl::StrSplit(Part(0), '+');
    if (kind() == Kind::kCluster)
      ids = {Part(2), std::string(absl::StripSuffix(Part(0), ".cluster.metadata"))};
    ResourceName resource;
    ASSIGN_OR_RETURN(resource.app, Id::Parse(IdKind::kApp, ids[0]));
    ASSIGN_OR_RETURN(resource.env, Id::Parse(IdKind::kEnvironment, Part(1)));
    ASSIGN_OR_RETURN(resource.cluster, Id::Parse(IdKind::kCluster, ids[1]));
    if (ids.size() > 2) {
      ASSIGN_OR_RETURN(resource.ns, Id::Parse(IdKind::kNamespace, ids[2]));
    }
    return resource;
  }

  std::vector<std::string> parts;
  bool is_junk;
};

class ExportSource final : public Source {
 public:
  ExportSource(Archive archive, std::string encoding)
      : archive_(std::move(archive)), encoding_(std::move(encoding)) {}

  absl::Status Index() {
    for (size_t entry = 0; entry < archive_.size(); ++entry)
      RETURN_IF_ERROR(About(entry, IndexEntry(entry)));
    holds_text_ = HoldsText();
    if (!inventory_.apps().empty()) return absl::OkStatus();
    return Error(reasons::kInvalidField, "it has nothing that an export of Apollo's has");
  }

  std::vector<Id> environments() const override { return environments_; }
  std::vector<Id> apps() const override { return inventory_.apps(); }

  absl::Status ReadCommon(const Selection& selection, ImportBatcher& batcher) override {
    if (!unknown_.empty())
      batcher.Warn("these are no part of an export, and are left out: " + QuoteSome(unknown_));
    if (holds_text_) {
      batcher.Warn(
          "an export from before Apollo 2.0 has no comments, and does not say which namespaces are "
          "public. Each comes as private for good, unless `serin namespace create --public` has "
          "made it first. --from-mysql brings both");
    }
    for (const auto& [theirs, ours] : selection.environments) {
      if (!selection.closed.contains(ours.key())) continue;
      batcher.Warn(absl::StrCat(
          ours.str(),
          " is closed, and an export does not say which apps need an access key, so "
          "none is opened. Before its clients come, run `serin key create APP/",
          ours.str(), "` or `serin app open APP/", ours.str(), "` for each, or use --from-mysql"));
    }
    return absl::OkStatus();
  }

  absl::Status ReadApp(const Id& app, const Selection& selection, ImportBatcher& batcher) override {
    RETURN_IF_ERROR(inventory_.Begin(app, selection, batcher));
    Seen seen;
    for (const auto& entries : {clusters_[app.key()], namespaces_[app.key()]}) {
      for (const size_t entry : entries) {
        const EntryPath path(archive_, entry);
        ASSIGN_OR_RETURN(ResourceName resource, path.Resource());
        const auto environment = selection.environments.find(resource.env.key());
        if (environment == selection.environments.end() || selection.Skips(app, resource.ns))
          continue;
        resource.env = environment->second;
        RETURN_IF_ERROR(resource.ns.empty()
                            ? About(entry, ReadCluster(entry, resource, seen, batcher))
                            : ReadNamespace(entry, resource, seen, batcher));
      }
    }
    return absl::OkStatus();
  }

 private:
  // By their lower-case names. An export lists a gray branch as a cluster.
  struct Seen {
    std::set<std::string> places;
    std::set<std::string> branches;
  };

  absl::Status About(size_t entry, const absl::Status& status) const {
    return status.ok() ? status
                       : Prefixed("the entry " + Quote(archive_.NameOf(entry), 400), status);
  }

  absl::StatusOr<std::string> TextIn(size_t entry) const {
    ASSIGN_OR_RETURN(const std::string bytes, archive_.Read(entry));
    return DecodeText(bytes, encoding_);
  }

  // An empty file is null.
  absl::StatusOr<nlohmann::json> JsonIn(size_t entry) const {
    ASSIGN_OR_RETURN(const std::string text, TextIn(entry));
    return text.empty() ? nlohmann::json() : apollo::ParseJson(text);
  }

  // Whether it is from Apollo 1.7 to 1.9. Those write no metadata, file every app under its owner,
  // and have each app's `application.properties`.
  bool HoldsText() const {
    bool has_properties_text = false;
    for (size_t entry = 0; entry < archive_.size(); ++entry) {
      const EntryPath path(archive_, entry);
      const EntryPath::Kind kind = path.kind();
      if (kind == EntryPath::Kind::kJunk || kind == EntryPath::Kind::kUnknown) continue;
      if (kind != EntryPath::Kind::kNamespace || path.Part(3).empty()) return false;
      if (!absl::EndsWith(path.Part(0), ".properties")) continue;
      // One that cannot be read is named later, unless it is skipped.
      const absl::StatusOr<std::string> text = TextIn(entry);
      if (!text.ok()) continue;
      if (BeginsLikeItemList(*text)) return false;
      has_properties_text = true;
    }
    return has_properties_text;
  }

  absl::Status IndexEntry(size_t entry) {
    const EntryPath path(archive_, entry);
    const EntryPath::Kind kind = path.kind();
    if (kind == EntryPath::Kind::kApp || kind == EntryPath::Kind::kDefinition)
      return IndexMetadata(entry, kind);
    if (kind == EntryPath::Kind::kUnknown) unknown_.push_back(archive_.NameOf(entry));
    if (kind != EntryPath::Kind::kCluster && kind != EntryPath::Kind::kNamespace)
      return absl::OkStatus();
    ASSIGN_OR_RETURN(const ResourceName resource, path.Resource());
    inventory_.AddApp(resource.app);
    (resource.ns.empty() ? clusters_ : namespaces_)[resource.app.key()].push_back(entry);
    if (std::ranges::count(environments_, resource.env) == 0) environments_.push_back(resource.env);
    return absl::OkStatus();
  }

  absl::Status IndexMetadata(size_t entry, EntryPath::Kind kind) {
    ASSIGN_OR_RETURN(const nlohmann::json object, JsonIn(entry));
    apollo::ObjectReader fields(object);
    const std::string app_id = fields.Required("appId");
    RETURN_IF_ERROR(fields.status());
    ASSIGN_OR_RETURN(const Id id, Id::Parse(IdKind::kApp, app_id));
    if (kind == EntryPath::Kind::kDefinition) {
      ASSIGN_OR_RETURN(const Id ns, Id::Parse(IdKind::kNamespace, fields.Text("name")));
      inventory_.AddDefinition(id, ns, fields.Flag("isPublic"), fields.Text("comment"));
      return fields.status();
    }
    inventory_.AddApp(id).MergeFrom(apollo::AppIn(fields));
    return fields.status();
  }

  absl::Status ReadCluster(size_t entry, const ResourceName& name, Seen& seen,
                           ImportBatcher& batcher) const {
    ASSIGN_OR_RETURN(const nlohmann::json object, JsonIn(entry));
    apollo::ObjectReader fields(object);
    const std::string parent = fields.Text("parentClusterId");
    if (!parent.empty() && parent != "0") {
      seen.branches.insert(name.key());
    } else if (seen.places.insert(name.key()).second) {
      v1::Cluster& cluster = *batcher.request().add_clusters();
      cluster.set_name(name.str());
      cluster.set_description(fields.Text("comment"));
    }
    return fields.status();
  }

  absl::Status ReadNamespace(size_t entry, const ResourceName& name, Seen& seen,
                             ImportBatcher& batcher) const {
    const ResourceName cluster{name.app, name.env, name.cluster};
    if (seen.branches.contains(cluster.key())) return absl::OkStatus();
    if (seen.places.insert(cluster.key()).second)
      batcher.request().add_clusters()->set_name(cluster.str());
    if (!seen.places.insert(name.key()).second) {
      return About(entry,
                   Error(reasons::kInvalidField, "an earlier entry is for the same namespace"));
    }
    const absl::StatusOr<std::string> text = TextIn(entry);
    RETURN_IF_ERROR(About(entry, text.status()));
    const Format format = FormatOf(name.ns.str());
    absl::StatusOr<std::vector<v1::Item>> items =
        holds_text_ ? ItemsInText(*text, format) : ItemsInList(*text, format);
    RETURN_IF_ERROR(About(entry, items.status()));
    v1::ImportedNamespace ns;
    *ns.mutable_draft() = inventory_.DraftOf(name, *std::move(items), batcher);
    return batcher.Add(std::move(ns));
  }

  Archive archive_;
  std::string encoding_;
  bool holds_text_ = false;
  Inventory inventory_;
  std::vector<Id> environments_;
  // The numbers of entries, by the lower-case ids of their apps.
  std::map<std::string, std::vector<size_t>> clusters_;
  std::map<std::string, std::vector<size_t>> namespaces_;
  std::vector<std::string> unknown_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Source>> OpenExport(const std::string& path,
                                                   const std::string& encoding) {
  absl::StatusOr<Archive> archive =
      Archive::Open(path, ". Apollo 1.6 and older export no zip file: use --from-mysql");
  RETURN_IF_ERROR(Prefixed(Quote(path), archive.status()));
  auto source = std::make_unique<ExportSource>(*std::move(archive), encoding);
  RETURN_IF_ERROR(Prefixed(Quote(path), source->Index()));
  return source;
}

}  // namespace serin::cli
