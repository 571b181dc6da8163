#pragma once

#include <cstdio>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"

#include "client/cli/framework/command.h"
#include "client/cli/framework/portal.h"
#include "client/cli/output/output.h"
#include "client/cli/output/table.h"

namespace serin::cli {

// Reads SERIN_PORTAL, SERIN_TOKEN and SERIN_CONTEXT.
ConnectionSettings ConnectionVariables();

// Protobuf's JSON on one line, as the portal gives it, with fields at their defaults spelled out.
std::string ToJson(const rpc::Message& message);

// One run of a command: its arguments, its portal and its output. Results go to standard output, as
// text or with --json as one line of JSON, and all else goes to standard error.
class Invocation {
 public:
  explicit Invocation(Arguments arguments) : arguments_(std::move(arguments)) {}

  const Arguments& args() const { return arguments_; }
  bool json() const { return arguments_.Has("--json"); }
  Output& out() { return out_; }
  Output& err() { return err_; }

  // The portal that the flags, the variables and the stored logins point to.
  absl::StatusOr<Portal> Connect() const;
  void set_interceptor(Portal::Interceptor interceptor) { interceptor_ = std::move(interceptor); }

  // For a command that ends without an error, but whose change has not been made yet.
  void set_exit_status(int status) { exit_status_ = status; }
  int exit_status() const { return exit_status_; }

  // Prints the result: `reply` with --json, or else the text.
  void Report(const rpc::Message& reply, const std::vector<Line>& lines);
  void Report(const rpc::Message& reply, const std::string& line);
  void ReportJson(const std::string& json) { out_.Write(json + "\n"); }

  // Prints a list: an array with --json, or else a table with the row that `to_row` gives for each.
  template <typename Item, typename ToRow>
  void ReportList(const std::vector<Item>& items, const Row& heading, ToRow to_row) {
    std::string array;
    std::vector<Row> rows{heading};
    for (const Item& item : items) {
      if (json()) {
        absl::StrAppend(&array, array.empty() ? "" : ",", ToJson(item));
      } else {
        rows.push_back(to_row(item));
      }
    }
    if (json()) {
      ReportJson("[" + array + "]");
    } else if (items.empty()) {
      Note("There are none.");
    } else {
      out_.Print(Tabulate(rows));
    }
  }

  template <typename... Parts>
  void Note(const Parts&... parts) {
    PrintDiagnostic(absl::StrCat(parts...), Colour::kPlain);
  }

  template <typename... Parts>
  void Warn(const Parts&... parts) {
    PrintDiagnostic(absl::StrCat("warning: ", parts...), Colour::kYellow);
  }

  // Whether to ask before a change: only on a terminal, and not with --yes.
  bool ShouldConfirm() const;
  // CANCELLED unless the person agrees.
  static absl::Status Confirm(const std::string& question);

 private:
  void PrintDiagnostic(const std::string& line, Colour colour);

  Arguments arguments_;
  Portal::Interceptor interceptor_;
  int exit_status_ = 0;
  Output out_{stdout};
  Output err_{stderr};
};

}  // namespace serin::cli
