#pragma once

#include <functional>
#include <string>
#include <utility>

#include "absl/status/status.h"

#include "serin/v1/imports.pb.h"

namespace serin::cli {

// Packs what is read of one app into ImportData requests, and sends each as it fills, so that no
// more than one is ever in memory.
class ImportBatcher {
 public:
  using Sender = std::function<absl::Status(v1::ImportDataRequest& request)>;
  using WarningHandler = std::function<void(const std::string& warning)>;

  ImportBatcher(Sender send, WarningHandler warn)
      : send_(std::move(send)), warn_(std::move(warn)) {}

  // Add everything but namespaces here. It is sent again with each batch of an app, since a dry run
  // keeps nothing.
  v1::ImportDataRequest& request() { return request_; }
  absl::Status Add(v1::ImportedNamespace ns);
  absl::Status Finish() { return send_(request_); }

  void Warn(const std::string& warning) const { warn_(warning); }

 private:
  Sender send_;
  WarningHandler warn_;
  v1::ImportDataRequest request_;
  size_t bytes_ = 0;
  size_t steps_ = 0;
};

}  // namespace serin::cli
