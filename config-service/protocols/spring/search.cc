#include "config-service/protocols/spring/search.h"

#include <algorithm>
#include <string>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"

#include "common/base/error.h"
#include "common/base/quote.h"
#include "common/model/resource_name.h"

namespace serin::config::spring {
namespace {

// In Spring Boot's order: by profile, then by name, then by extension.
std::vector<Id> NamespacesOf(const std::vector<Id>& names, const Id& app,
                             const Profiles& profiles) {
  std::vector<std::string> suffixes{""};
  for (const std::string& profile : profiles) suffixes.push_back("-" + profile);
  std::vector<std::string> stems;
  for (const Id& name : names) {
    if (name == app) stems.push_back(DefaultNamespace().str());
    stems.push_back(name.str());
  }
  std::vector<Id> namespaces;
  absl::flat_hash_set<Id> known;
  for (const std::string& suffix : suffixes) {
    for (const std::string& stem : stems) {
      for (const char* extension : {".yaml", ".yml", ".properties"}) {
        const std::string file = absl::StrCat(stem, suffix, extension);
        // A profile can have characters that no namespace has, and still have sections.
        const absl::StatusOr<Id> ns = Id::Parse(IdKind::kNamespace, file);
        if (ns.ok() && FormatOf(ns->str()) == FormatOf(file) && known.insert(*ns).second)
          namespaces.push_back(*ns);
      }
    }
  }
  return namespaces;
}

}  // namespace

std::vector<Id> NamespacesToTry(const Question& question, const Profiles& profiles) {
  return NamespacesOf(question.names, question.requester.client.app, profiles);
}

std::vector<Id> FilesToTry(const Question& question) {
  const std::string& file = question.file;
  const size_t dot = std::min(file.rfind('.'), file.size());
  std::vector<std::string> names;
  for (const std::string& profile : question.profiles) {
    names.push_back(profile == "default"
                        ? file
                        : absl::StrCat(file.substr(0, dot), "-", profile, file.substr(dot)));
  }
  names.push_back(file);
  // Any other ending would make a namespace one of properties.
  const bool is_text = FormatOf(file) == Format::kProperties && !file.ends_with(".properties");
  std::vector<Id> namespaces;
  for (const std::string& name : names) {
    const absl::StatusOr<Id> ns = Id::Parse(IdKind::kNamespace, is_text ? name + ".txt" : name);
    if (ns.ok()) namespaces.push_back(*ns);
  }
  return namespaces;
}

absl::Status CheckNamesAreFound(const Question& question, const Profiles& profiles,
                                const ViewsById& views) {
  const Id& app = question.requester.client.app;
  const auto is_served = [&views](const Id& ns) { return views.contains(ns); };
  for (const Id& name : question.names) {
    if (std::ranges::any_of(NamespacesOf({name}, app, profiles), is_served)) continue;
    return Error(reasons::kNotPublished, "app ", Quote(name.str()),
                 " does not exist, or has published nothing for the profiles ",
                 Quote(absl::StrJoin(profiles, ",")), " in this environment; publish ",
                 name == app ? "its namespace application or application.yml"
                             : absl::StrCat("its public namespace ", name.str(), ".yml"));
  }
  return absl::OkStatus();
}

absl::Status CheckLabelIsFound(const Question& question, const ViewsById& views) {
  if (!question.has_cluster_label) return absl::OkStatus();
  const Id& cluster = question.requester.client.cluster;
  for (const auto& [ns, view] : views) {
    for (const Layer& layer : view->layers()) {
      const absl::StatusOr<ResourceName> name = ResourceName::Parse(layer.current.release->name);
      if (name.ok() && name->cluster == cluster) return absl::OkStatus();
    }
  }
  return Error(reasons::kNotPublished, "the label stands for the cluster ", Quote(cluster.str()),
               ", in which nothing has been published for this client");
}

}  // namespace serin::config::spring
