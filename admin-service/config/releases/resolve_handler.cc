#include "admin-service/config/catalog/records.h"
#include "admin-service/config/handlers.h"
#include "admin-service/config/releases/explain.h"
#include "admin-service/config/releases/load_directory.h"
#include "admin-service/identity/caller_rights.h"
#include "common/base/error.h"
#include "common/model/files/file_keys.h"
#include "common/model/resolution/view.h"

namespace serin::admin {
namespace {

// Rewrites `directory` so that the branch `name` picks every client.
absl::Status PinToBranch(db::Transaction& tx, const ResourceName& name, Directory& directory) {
  ASSIGN_OR_RETURN(const Namespace branch, FindNamespace(tx, name));
  RETURN_IF_ERROR(CheckNotEnded(branch));
  const std::string key = Directory::Key(name.app, name.cluster, name.ns);
  const ServedNamespace* served = directory.Find(key);
  if (branch.current_release == 0 || served == nullptr) {
    return Error(reasons::kNotPublished, "branch ", branch.name.target(), " has no release yet");
  }
  ServedNamespace pinned = *served;
  std::erase_if(pinned.branches, [&](const ServedBranch& b) { return b.id != branch.name.branch; });
  for (ServedBranch& only : pinned.branches) only.rules = Rules::Everyone();
  directory.Put(key, std::move(pinned));
  return absl::OkStatus();
}

absl::Status WhyNothingIsServed(db::Transaction& tx, const ResourceName& name) {
  if (!FindPublicDefinition(tx, name.ns).ok()) RETURN_IF_ERROR(FindDefinition(tx, name).status());
  return Error(reasons::kNotPublished, "nothing has been published for ", name.target());
}

v1::ResolveResponse Explain(const Layers& layers, bool pinned) {
  v1::ResolveResponse response;
  response.set_view_id(ViewId(layers));
  for (const Layer& layer : layers) {
    v1::ResolveResponse::Layer& out = *response.add_layers();
    out.set_release(layer.current.release->name);
    out.set_is_public(layer.is_public);
    if (layer.is_public || !pinned) out.set_matched_by(layer.match.Describe());
    out.set_whole_file(HasPaths(layer.format) && &layer != &layers.front() &&
                       WholeFileIn(RefsTo(layer.current.release->content)) != nullptr);
  }
  return response;
}

absl::StatusOr<v1::ResolveResponse> Resolve(Read& read, const v1::ResolveRequest& request) {
  ASSIGN_OR_RETURN(const auto name,
                   ResourceName::Parse(request.name(), {NameKind::kNamespace, NameKind::kBranch}));
  ASSIGN_OR_RETURN(const Client client,
                   Client::From({.app = name.app.str(),
                                 .cluster = name.cluster.str(),
                                 .data_center = request.data_center(),
                                 .id = request.client_id(),
                                 .ip = request.ip(),
                                 .labels = {request.labels().begin(), request.labels().end()}}));
  if (!client.data_center.empty()) {
    if (!name.branch.empty()) {
      return Error(
          reasons::kInvalidField, "a branch is in one cluster, so a data centre cannot go ",
          "with it; name the branch in the data centre's cluster, or leave one of them out");
    }
    ResourceName there = name;
    there.cluster = client.data_center;
    RETURN_IF_ERROR(RequirePermission(read, v1::PERMISSION_VIEW, there));
  }
  RETURN_IF_ERROR(CheckParentExists(read.tx(), {.app = name.app, .env = name.env}));
  ASSIGN_OR_RETURN(const changelog::Head head,
                   changelog::ReadHead(read.tx(), name.env, changelog::Stream::kConfig));
  ASSIGN_OR_RETURN(Directory directory,
                   LoadDirectory(read.tx(), head.environment_id, {client}, name.ns));
  const bool pinned = !name.branch.empty();
  if (pinned) RETURN_IF_ERROR(PinToBranch(read.tx(), name, directory));

  ASSIGN_OR_RETURN(const Layers layers,
                   directory.Resolve(client, name.ns, /*has_access_key=*/true));
  if (layers.empty()) return WhyNothingIsServed(read.tx(), name);
  v1::ResolveResponse response = Explain(layers, pinned);
  const Format format = FormatOf(name.ns.str());
  RETURN_IF_ERROR(Prefixed(name.target(),
                           AddResolvedEntries(format, ClientView::Of(layers), request, response)));
  response.set_format(ToProto(format));
  response.set_revision(head.revision);
  return response;
}

}  // namespace

void AddResolveHandler(Router& router) { router.Add(Resolve); }

}  // namespace serin::admin
