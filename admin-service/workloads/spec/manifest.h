#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"

#include "admin-service/workloads/spec/desired_state.h"

// A version's manifest is a Deployment with only what is the user's to choose: labels, annotations,
// and the fields in kChosenFields.
namespace serin::admin::workloads {

inline constexpr std::array kChosenFields{"template", "strategy", "minReadySeconds",
                                          "progressDeadlineSeconds", "revisionHistoryLimit"};
// What `kubectl rollout restart` sets on a pod template. It is no part of a version.
inline constexpr const char* kRestartedAt = "kubectl.kubernetes.io/restartedAt";

// A user's manifest file, parsed.
struct ManifestFile {
  Json manifest;
  // These three are set only if the file gives them.
  std::string name;
  std::string ns;
  std::optional<int64_t> replicas;
  std::vector<std::string> warnings;
};

// INVALID_MANIFEST for what Serin itself cannot work with. The API server validates the rest.
absl::StatusOr<ManifestFile> ReadManifest(const std::string& text);
absl::StatusOr<Json> ManifestFrom(const Json& deployment);

// Null if the version has none yet.
Json ManifestOf(const Version& version);

// Sets the `images`, each IMAGE or CONTAINER=IMAGE. A null `manifest` gets one container, named
// `id`.
absl::StatusOr<Json> WithImages(Json manifest, const std::string& id,
                                const google::protobuf::RepeatedPtrField<std::string>& images);

// `deployment` may also be a manifest.
std::vector<std::string> ImagesIn(const Json& deployment);
// The only port, or else the one named `http`.
std::optional<int64_t> PortIn(const Json& deployment);

}  // namespace serin::admin::workloads
