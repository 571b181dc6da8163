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

  // For what the parts need, such as their app. It is sent again with each batch, since a dry run
  // keeps nothing.
  v1::ImportDataRequest& request() { return request_; }
  // All of a part goes in one request.
  absl::Status Add(const v1::ImportDataRequest& part);
  absl::Status Add(v1::ImportedNamespace ns);
  // Sends the last batch, unless it has nothing.
  absl::Status Finish();

  void Warn(const std::string& warning) const { warn_(warning); }

 private:
  Sender send_;
  WarningHandler warn_;
  v1::ImportDataRequest request_;
  v1::ImportDataRequest parts_;
  size_t bytes_ = 0;
  size_t steps_ = 0;
};

}  // namespace serin::cli
