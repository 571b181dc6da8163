#pragma once

#include <string>

#include "absl/status/status.h"
#include "absl/strings/string_view.h"

#include "common/base/descriptor.h"

namespace serin::tls {

// A copy of text that has been checked, for a library that reads only from a path. It is in memory,
// since a service may have nowhere to write, and a reader never finds it half written.
class ValidatedCopy {
 public:
  absl::Status Replace(absl::string_view text);

  // Empty until the first Replace, and the same from then on.
  std::string path() const;

 private:
  files::Descriptor file_;
};

}  // namespace serin::tls
