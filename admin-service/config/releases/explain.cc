#include "admin-service/config/releases/explain.h"

#include <algorithm>
#include <optional>
#include <ranges>
#include <string>
#include <utility>

#include "absl/strings/match.h"

#include "common/base/error.h"
#include "common/base/macros.h"
#include "common/base/quote.h"
#include "common/model/files/file_keys.h"
#include "common/model/files/for_profiles.h"
#include "common/model/files/paths.h"
#include "common/model/files/secret_paths.h"
#include "common/model/formats/sections.h"

namespace serin::admin {
namespace {

class Explainer {
 public:
  Explainer(Format format, const ClientView& view, const v1::ResolveRequest& request,
            v1::ResolveResponse& response)
      : format_(format),
        view_(view),
        request_(request),
        response_(response),
        profiles_(request.profiles().begin(), request.profiles().end()),
        wants_path_(request.has_key() &&
                    (format == Format::kProperties || request.key() != kContentKey)),
        // A key that names its section is looked up as it is written.
        merges_profiles_(wants_path_ ? !absl::StartsWith(request.key(), "%") : !profiles_.empty()) {
  }

  absl::Status Run() {
    if (format_ == Format::kProperties) {
      AddProperties();
    } else if (!view_.entries.empty()) {
      RETURN_IF_ERROR(AddFile(*view_.entries.front()));
    }
    if (!request_.has_key() || !response_.entries().empty()) return absl::OkStatus();
    return Error(reasons::kKeyNotFound, "there is no key ", Quote(request_.key()));
  }

 private:
  void Add(const std::string& key, absl::string_view value, bool secret, size_t layer) {
    v1::ResolveResponse::Entry& out = *response_.add_entries();
    out.set_key(key);
    out.set_value(std::string(value));
    out.set_secret(secret);
    out.set_layer(static_cast<int>(layer));
  }

  size_t LayerOf(const Entry* entry) const { return &view_.LayerOf(entry) - view_.layers.data(); }

  void AddProperty(const std::string& key, const Entry* entry) {
    if (request_.has_key() && key != request_.key()) return;
    Add(wants_path_ ? entry->key : key, Masked(format_, *entry), entry->secret, LayerOf(entry));
  }

  void AddProperties() {
    const auto opens_section = [](const Entry* entry) {
      return SectionNumber(entry->key, *entry->value).has_value();
    };
    if (!merges_profiles_ || std::ranges::none_of(view_.entries, opens_section)) {
      for (const Entry* entry : view_.entries) AddProperty(entry->key, entry);
      return;
    }
    FlatKeys sources;
    for (const Entry* entry : view_.entries) sources[entry->key] = Masked(format_, *entry);
    profiles_ = WithGroups(sources, profiles_);
    for (const Entry* entry : view_.entries)
      sources[entry->key] = opens_section(entry) ? *entry->value : entry->key;
    const Flattened flat = FlattenSections(sources, profiles_);
    const EntryIndex by_key(view_.entries);
    for (const auto& [key, source] : flat.keys) AddProperty(key, by_key.Find(source));
    response_.mutable_left_out_profiles()->Add(flat.left_out.begin(), flat.left_out.end());
  }

  absl::Status AddFile(const Entry& file) {
    absl::StatusOr<FileKeys> written = FileKeys::Of(format_, &file);
    if (wants_path_) RETURN_IF_ERROR(written.status());
    Entry shown = FileOfText(Masked(format_, file));
    if (merges_profiles_ && written.ok()) {
      profiles_ = WithGroupsIn(written->shown().documents, profiles_);
      ASSIGN_OR_RETURN(FileForProfiles merged, ForProfiles(format_, *shown.value, profiles_));
      shown.value = std::move(merged.text);
      response_.mutable_left_out_profiles()->Add(merged.left_out.begin(), merged.left_out.end());
    }
    if (!wants_path_ && (!request_.by_key() || !written.ok() || !written->has_keys())) {
      Add(file.key, *shown.value, file.secret, LayerOf(&file));
      return absl::OkStatus();
    }
    ASSIGN_OR_RETURN(FileKeys keys, FileKeys::Of(format_, &shown));
    const KeyOrigins origins(view_.layers);
    const auto add = [&](const std::string& path, absl::string_view value) {
      const std::string source = SourceOf(path, *written);
      Add(wants_path_ ? source : path, value, !SecretsWithin(source, file.secret_paths).empty(),
          origins.Of(source));
    };
    if (!wants_path_) {
      for (const Entry& key : keys.keys()) add(key.key, ShownValue(key));
    } else if (const std::optional<Entry> value = keys.ValueAt(request_.key(), /*reveals=*/false)) {
      add(WithoutQuotedSteps(request_.key()), *value->value);
    }
    return absl::OkStatus();
  }

  // The path in the last section that counts and has it.
  std::string SourceOf(const std::string& path, FileKeys& written) const {
    for (const std::string& condition : std::views::reverse(written.outline()->conditions)) {
      if (!merges_profiles_ || condition.empty() || !IsMet(condition, profiles_)) continue;
      if (std::string source = InProfile(condition, path);
          written.ValueAt(source, /*reveals=*/false))
        return source;
    }
    return path;
  }

  const Format format_;
  const ClientView& view_;
  const v1::ResolveRequest& request_;
  v1::ResolveResponse& response_;
  Profiles profiles_;
  const bool wants_path_;
  const bool merges_profiles_;
};

}  // namespace

absl::Status AddResolvedEntries(Format format, const ClientView& view,
                                const v1::ResolveRequest& request, v1::ResolveResponse& response) {
  return Explainer(format, view, request, response).Run();
}

}  // namespace serin::admin
