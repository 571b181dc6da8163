#pragma once

#include <cstddef>

#include "absl/status/status.h"
#include "absl/strings/string_view.h"

// The limits that docs/reference/limits.md states.
namespace serin::limits {

inline constexpr size_t kMiB = size_t{1} << 20;

// Keys, values and comments together.
inline constexpr size_t kNamespaceBytes = 4 * kMiB;
inline constexpr size_t kNamespaceKeys = 20'000;
inline constexpr size_t kKeyBytes = 1024;
inline constexpr size_t kNestingDepth = 100;
// Nodes that aliases may add to one YAML text.
inline constexpr size_t kYamlAliasNodes = 1'000'000;
// The documents of a YAML text that is edited and merged by key.
inline constexpr size_t kKeyedDocuments = 100;

// A request, a reply or a .properties file. Escapes can make each byte of a full namespace six.
inline constexpr size_t kMessageBytes = 32 * kMiB;
// The objects and list items in one request.
inline constexpr size_t kRequestParts = 2'000'000;

// How long a client's connection stays silent. Common proxies close one after 30 or 60 seconds.
inline constexpr int kQuietSeconds = 25;

// The records that an environment keeps of clients that have gone.
inline constexpr size_t kDepartedClients = 20'000;

// A request from an application to a config service.
inline constexpr size_t kClientRequestBytes = kMiB;
// Nacos's clients publish whole files, and listen for up to 3,000 configs in one request. A form
// can triple each byte of a file.
inline constexpr size_t kNacosPublishBytes = 13 * kMiB;
inline constexpr size_t kNacosRequestBytes = 2 * kMiB;
inline constexpr size_t kListensPerNacosConnection = 10'000;
// Its subscriptions, and its instances.
inline constexpr size_t kServicesPerNacosConnection = 10'000;
// An application's HTTP request. A long poll names all of its namespaces in the request line.
inline constexpr size_t kClientHeaderBytes = size_t{64} * 1024;
inline constexpr size_t kClientBodyBytes = size_t{64} * 1024;

// Descriptions, display names, release messages and clients' rejection reasons.
inline constexpr size_t kDescriptionBytes = 4096;
inline constexpr size_t kBranchesPerNamespace = 16;
inline constexpr size_t kRulesPerBranch = 100;
// Client ids, labels and addresses in all of a branch's rules.
inline constexpr size_t kRuleTermsPerBranch = 10'000;
// A client id, a label or a request id.
inline constexpr size_t kTermBytes = 256;
inline constexpr size_t kAccessKeysPerApp = 5;
inline constexpr size_t kLimitsPerToken = 100;
inline constexpr size_t kLabelsPerClient = 64;
inline constexpr size_t kNamespacesPerStream = 500;

// A pipeline's text, and any one value in it once its parameters are put in.
inline constexpr size_t kPipelineBytes = size_t{256} * 1024;
// The values of all a pipeline's stages, once aliases and parameters are put in.
inline constexpr size_t kPipelineValueBytes = kMiB;
inline constexpr size_t kStagesPerPipeline = 200;
inline constexpr size_t kParametersPerPipeline = 100;
inline constexpr size_t kGatesPerStage = 16;
// Any duration in a stage.
inline constexpr int kStageDays = 90;
inline constexpr size_t kEndpointHeaderBytes = size_t{16} * 1024;

inline constexpr size_t kNamespacesPerPublish = 20;
inline constexpr int kRequiredApprovals = 10;
// How far ahead a schedule may be, and how long until a revert or the end of a freeze.
inline constexpr int kScheduleDays = 366;
inline constexpr size_t kSchemaBytes = size_t{256} * 1024;
// Rules tried on values, in checking one view against a schema.
inline constexpr size_t kSchemaSteps = 5'000'000;
inline constexpr size_t kMembersPerGroup = 10'000;
inline constexpr size_t kShortestPasswordBytes = 10;
inline constexpr size_t kPasswordBytes = 1024;
// An archive to migrate from, once it is unpacked. One entry may be as large as a message.
inline constexpr size_t kArchiveEntries = 500'000;
inline constexpr size_t kArchiveBytes = 4096 * kMiB;
// The latest releases of one namespace that a migration brings.
inline constexpr size_t kMigratedReleases = 1000;
inline constexpr size_t kMigratedReleaseBytes = 12 * kMiB;
inline constexpr size_t kWebhooks = 200;

// A workload's manifest, as it is given and as JSON.
inline constexpr size_t kManifestBytes = size_t{128} * 1024;
inline constexpr size_t kImagesPerChange = 32;
inline constexpr int kWorkloadReplicas = 5'000;
// The earlier versions that an undo can reach.
inline constexpr int kWorkloadHistory = 20;

// The metadata of a service, of a registration or of an overlay, and a subscriber's labels.
inline constexpr size_t kMetadataKeys = 64;
inline constexpr size_t kMetadataBytes = 4096;
inline constexpr size_t kClustersPerQuery = 64;
inline constexpr size_t kInstancesPerService = 20'000;

// Each gives LIMIT_EXCEEDED, naming the limit.
absl::Status CheckKeySize(absl::string_view key);
absl::Status CheckNamespaceSize(size_t keys, size_t bytes);
// `what` reads as a plural: CheckCount("labels", 70, 64).
absl::Status CheckCount(absl::string_view what, size_t count, size_t limit);
absl::Status CheckLength(absl::string_view what, absl::string_view text, size_t limit);

}  // namespace serin::limits
