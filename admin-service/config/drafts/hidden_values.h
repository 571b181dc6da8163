#pragma once

#include <string>
#include <vector>

#include "absl/status/status.h"

#include "admin-service/config/drafts/draft.h"
#include "common/model/files/file_keys.h"
#include "common/model/files/secret_paths.h"
#include "serin/v1/releases.pb.h"

// The placeholder that stands for a secret in replies, and its meaning when a caller sends it back.
namespace serin::admin {

// Every value that leaves the service comes through Masked or these, except in a reveal.

// A stored value for people. That of a file's key is the value alone, and not its excerpt.
std::string ShownValueOf(Format format, const Entry& entry);

v1::DiffResponse::Change Redacted(Format format, const Change& change);

// The same for each change in `diff`, which may be told by a file's keys.
std::vector<v1::DiffResponse::Change> Redacted(Format format, const KeyDiff& diff);

// Restores each wholly secret value of `before` that is kHiddenValue in `after`, as it is when an
// export is imported again. On a branch, an `inherited` secret stays inherited.
absl::Status KeepHiddenValues(const Draft& before, const Content& inherited,
                              const SecretMarks& marks, Draft& after);

// A syntax error in a file with secrets keeps its position, but loses whatever it quotes.
absl::Status WithoutQuotes(const SecretMarks& marks, absl::Status fault);

// The stamp of a secret inside a file says who wrote it.
std::string NewStamp(absl::string_view writer);
absl::string_view WriterOfStamp(absl::string_view stamp);

}  // namespace serin::admin
