#pragma once

#include <cstdio>
#include <limits>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"

#include "client/cli/framework/command.h"
#include "client/cli/framework/portal.h"
#include "client/cli/output/hints.h"
#include "client/cli/output/output.h"
#include "client/cli/output/table.h"
#include "common/base/macros.h"

namespace serin::cli {

// Reads SERIN_PORTAL, SERIN_TOKEN and SERIN_CONTEXT.
ConnectionSettings ConnectionVariables();

// Protobuf's JSON on one line, as the portal gives it, with fields at their defaults spelled out.
std::string ToJson(const rpc::Message& message);
template <typename Item>
std::string ToJsonArray(const std::vector<Item>& items) {
  const auto add = [](std::string* json, const Item& item) { *json += ToJson(item); };
  return "[" + absl::StrJoin(items, ",", add) + "]";
}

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

  // Portal's Call, Get and List on a new connection, for a command that makes only one call.
  template <typename Response>
  absl::StatusOr<Response> Call(const rpc::Message& request) const {
    ASSIGN_OR_RETURN(const Portal portal, Connect());
    return portal.Call<Response>(request);
  }

  template <typename Request, typename Response>
  absl::StatusOr<Response> Get(const std::string& name) const {
    ASSIGN_OR_RETURN(const Portal portal, Connect());
    return portal.Get<Request, Response>(name);
  }

  template <typename Request, typename Response, typename Item>
  absl::StatusOr<std::vector<Item>> List(const Request& request, ItemsGetter<Response, Item> items,
                                         size_t limit = std::numeric_limits<size_t>::max()) const {
    ASSIGN_OR_RETURN(const Portal portal, Connect());
    return portal.List(request, items, limit);
  }

  // For a command that ends without an error, but whose change has not been made yet.
  void set_exit_status(int status) { exit_status_ = status; }
  int exit_status() const { return exit_status_; }

  // Prints the result: `reply` with --json, or else the text.
  void Report(const rpc::Message& reply, const std::vector<Line>& lines);
  void Report(const rpc::Message& reply, const std::string& line);
  // Prints `reply` with --json, or else the content of a file, byte for byte.
  void ReportFile(const rpc::Message& reply, const std::string& content);
  // Prints `object`, which is JSON already, with --json, or else the line.
  void ReportJsonOr(const std::string& object, const std::string& line);
  void ReportJson(const std::string& json) { out_.Write(json + "\n"); }

  // Prints a list: an array with --json, or else a table with the row that `to_row` gives for each.
  template <typename Item, typename ToRow>
  void ReportList(const std::vector<Item>& items, const Row& heading, ToRow to_row) {
    if (json()) {
      ReportJson(ToJsonArray(items));
    } else if (items.empty()) {
      Note("There are none.");
    } else {
      std::vector<Row> rows{heading};
      for (const Item& item : items) rows.push_back(to_row(item));
      out_.Print(Tabulate(rows));
    }
  }

  // Connects, fetches up to `limit` items of a list, and prints them with ReportList.
  template <typename Request, typename Response, typename Item, typename ToRow>
  absl::Status ListAndReport(const Request& request, ItemsGetter<Response, Item> items,
                             const Row& heading, ToRow to_row,
                             size_t limit = std::numeric_limits<size_t>::max()) {
    ASSIGN_OR_RETURN(const auto all, List(request, items, limit));
    ReportList(all, heading, to_row);
    return absl::OkStatus();
  }

  template <typename... Parts>
  void Note(const Parts&... parts) {
    PrintDiagnostic(absl::StrCat(parts...), Colour::kPlain);
  }

  // A note that only people need, such as the next step. --json leaves it out.
  template <typename... Parts>
  void Advise(const Parts&... parts) {
    if (!json()) Note(parts...);
  }

  template <typename... Parts>
  void Warn(const Parts&... parts) {
    PrintDiagnostic(absl::StrCat("warning: ", parts...), Colour::kYellow);
    if (const std::string hint = HintFor(absl::StrCat(parts...)); !hint.empty())
      Note("hint: ", hint);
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
