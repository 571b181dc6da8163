// The only file that knows libpqxx. No exception leaves it.

#include <sys/socket.h>

#include <algorithm>
#include <atomic>
#include <optional>
#include <pqxx/pqxx>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "absl/time/clock.h"

#include "common/base/error.h"
#include "common/base/in_transaction.h"
#include "common/base/macros.h"
#include "common/db/connection.h"
#include "common/db/connection_string.h"

namespace serin::db {
namespace {

constexpr absl::Duration kSetUpTime = absl::Seconds(5);
constexpr absl::string_view kLockIsHeld = "a lock is held";

// An acknowledged write must be durable even where the server's default says otherwise.
//
// Plans are kept, those of foreign key checks too. One that scans a table because it was small
// would make a large import take quadratic time, so an index is used wherever there is one.
// Starting parallel workers takes longer than any of these queries.
//
// The usual compression takes 12 ms for the ids of a release of 16,000 keys.
constexpr const char* kSessionSettings = R"sql(
  SET statement_timeout = '30s';
  SET idle_in_transaction_session_timeout = '60s';
  SET default_transaction_isolation = 'read committed';
  SET timezone = 'UTC'; SET datestyle = 'ISO'; SET bytea_output = 'hex'; SET jit = off;
  SET enable_seqscan = off; SET max_parallel_workers_per_gather = 0;
  SELECT set_config('synchronous_commit', 'on', false)
  WHERE current_setting('synchronous_commit') = 'off';
  SELECT set_config(name, 'lz4', false) FROM pg_settings
  WHERE name = 'default_toast_compression' AND 'lz4' = ANY(enumvals);
)sql";

// Later lines of a server error can quote the row that it refused.
absl::string_view FirstLine(const std::exception& error) {
  const absl::string_view text = error.what();
  return text.substr(0, text.find('\n'));
}

// A failure to connect has a line for each host that was tried, and hints that are indented.
std::string EveryHostsLine(const std::exception& error) {
  const auto is_about_a_host = [](absl::string_view line) {
    return !line.empty() && !absl::ascii_isspace(line.front());
  };
  return absl::StrJoin(absl::StrSplit(error.what(), '\n', is_about_a_host), "; ");
}

absl::Status Unreachable(absl::string_view why) {
  return Error(reasons::kDatabaseUnavailable, "PostgreSQL is unavailable: ", why);
}

absl::Status FromSqlError(const pqxx::sql_error& error) {
  const auto is = [&error](absl::string_view prefix) {
    return absl::StartsWith(error.sqlstate(), prefix);
  };
  // Writers check before they insert, so a violated key means that another got there in between.
  if (is("23503") || is("23505")) return Error(reasons::kDatabaseConflict, FirstLine(error));
  if (is("55P03")) return Error(reasons::kDatabaseConflict, kLockIsHeld);
  if (is("22")) return Error(reasons::kInvalidField, FirstLine(error));
  // No state at all, a lost connection, no resources, a shutdown or time-out, or a standby.
  if (error.sqlstate().empty() || is("08") || is("53") || is("57") || is("25006")) {
    return Unreachable(FirstLine(error));
  }
  // After a restore or a migration, a prepared statement whose types have changed fails for as
  // long as its connection lives. This has the pool try again on a new one.
  if (is("0A000") || (is("XX000") && absl::StrContains(FirstLine(error), "cache lookup failed"))) {
    return Unreachable(FirstLine(error));
  }
  return absl::InternalError(absl::StrCat("PostgreSQL: ", FirstLine(error)));
}

absl::Status Catching(absl::FunctionRef<void()> action) {
  try {
    action();
    return absl::OkStatus();
  } catch (const pqxx::transaction_rollback& error) {
    return Error(reasons::kDatabaseConflict, FirstLine(error));
  } catch (const pqxx::sql_error& error) {
    return FromSqlError(error);
  } catch (const pqxx::failure& error) {
    return Unreachable(FirstLine(error));
  } catch (const std::exception& error) {
    return absl::InternalError(absl::StrCat("libpqxx: ", FirstLine(error)));
  }
}

class PqxxResult final : public Result {
 public:
  explicit PqxxResult(const pqxx::result& result) : result_(result) {
    for (pqxx::row::size_type i = 0; i < result.columns(); ++i)
      names_.emplace_back(result.column_name(i));
  }

  std::optional<absl::string_view> Field(size_t row, const char* column) const override {
    // libpq's own search copies and folds the name each time. It is left to report a wrong one.
    const auto name = std::ranges::find(names_, absl::string_view(column));
    const pqxx::field field = name == names_.end()
                                  ? result_[row][column]
                                  : result_[row][static_cast<int>(name - names_.begin())];
    if (field.is_null()) return std::nullopt;
    return absl::string_view(field.c_str(), field.size());
  }

  size_t BytesOf(size_t row) const override {
    size_t bytes = 0;
    for (const pqxx::field& field : result_[row]) bytes += field.size();
    return bytes;
  }

 private:
  pqxx::result result_;
  std::vector<absl::string_view> names_;
};

// A prepared statement soon settles on one plan for any parameters, which takes an array to have
// ten elements and may search all of it for every row. A long array needs a plan of its own.
bool NeedsItsOwnPlan(const std::vector<Param>& params) {
  constexpr size_t kLongestForASharedPlan = 100;
  return std::ranges::any_of(
      params, [](const Param& param) { return param.elements() > kLongestForASharedPlan; });
}

// The name that each statement is prepared under.
using Statements = absl::flat_hash_map<std::string, std::string>;

class PqxxTransaction final : public Transaction {
 public:
  PqxxTransaction(pqxx::transaction_base& tx, Statements& statements)
      : tx_(tx), statements_(statements) {}

  absl::StatusOr<Rows> Query(absl::string_view sql, const std::vector<Param>& params) override {
    std::vector<const char*> texts;
    for (const Param& param : params) {
      const std::optional<std::string>& text = param.text();
      // libpqxx would silently cut the text there.
      if (text && absl::StrContains(*text, '\0')) {
        return Error(reasons::kInvalidText, "only a value can hold a NUL character");
      }
      texts.push_back(text ? text->c_str() : nullptr);
    }
    Rows rows;
    RETURN_IF_ERROR(Catching([&] {
      const auto arguments = pqxx::prepare::make_dynamic_params(texts);
      const pqxx::result result = NeedsItsOwnPlan(params)
                                      ? tx_.exec_params(std::string(sql), arguments)
                                      : tx_.exec_prepared(Prepared(sql), arguments);
      const auto shared = std::make_shared<const PqxxResult>(result);
      rows.reserve(result.size());
      for (size_t i = 0; i < result.size(); ++i) rows.emplace_back(shared, i);
    }));
    return rows;
  }

  absl::Status ExecuteScript(absl::string_view sql) override {
    return Catching([&] { tx_.exec(std::string(sql)); });
  }

  absl::Status RestartAfter(std::function<void()> /*meanwhile*/) override {
    return absl::InternalError("only a pool's transaction can restart");
  }
  std::any& Memo(const std::string& /*key*/) override { return no_memo_; }
  absl::Duration delay() const override { return {}; }

 private:
  const std::string& Prepared(absl::string_view sql) {
    const auto [statement, added] = statements_.try_emplace(sql);
    if (added) {
      statement->second = absl::StrCat("s", statements_.size());
      tx_.conn().prepare(statement->second, statement->first);
    }
    return statement->second;
  }

  pqxx::transaction_base& tx_;
  Statements& statements_;
  std::any no_memo_;
};

class Inbox final : public pqxx::notification_receiver {
 public:
  using notification_receiver::notification_receiver;

  void operator()(const std::string& payload, int /*backend_pid*/) override {
    payloads_.push_back(payload);
  }
  std::vector<std::string> Take() { return std::exchange(payloads_, {}); }

 private:
  std::vector<std::string> payloads_;
};

class PqxxConnection final : public Connection {
 public:
  PqxxConnection(const std::string& options, Watchdog& watchdog)
      : connection_(options), quiet_(connection_), watchdog_(watchdog) {
// Deprecated because libpqxx 7 never reconnects. Version 6 does unless it is told not to.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
    connection_.inhibit_reactivation(true);
#pragma GCC diagnostic pop
  }

  void SetUp(absl::Duration lock_timeout) {
    Run(absl::StrCat(kSessionSettings,
                     "SET lock_timeout = ", absl::ToInt64Milliseconds(lock_timeout)));
  }

  // The server's process that takes a statement now.
  int Backend() { return Run("SELECT pg_backend_pid()")[0][0].as<int>(); }
  // A pooler makes up the process that it names when a client connects.
  bool IsThroughAPooler() { return Backend() != connection_.backendpid(); }

  ~PqxxConnection() override {
    // libpqxx would otherwise wait for the server to answer an UNLISTEN.
    if (inbox_ != nullptr) shutdown(socket(), SHUT_RDWR);
  }

  absl::Status Transact(Access access, absl::Time deadline, Work work) override {
    const Watchdog::Watch watch(watchdog_, socket(), deadline);
    const InTransaction in_transaction;
    std::unique_ptr<pqxx::transaction_base> tx;
    absl::Status status = Catching([&] {
      if (access == Access::kWrite) {
        tx = std::make_unique<pqxx::work>(connection_);
      } else {
        tx = std::make_unique<pqxx::transaction<pqxx::repeatable_read, pqxx::read_only>>(
            connection_);
      }
    });
    if (status.ok()) {
      PqxxTransaction transaction(*tx, statements_);
      status = work(transaction);
    }
    if (status.ok()) status = Commit(*tx, access);
    return Noting(status);
  }

  bool broken() const override { return failed_ || !connection_.is_open(); }

  absl::Status Listen(const std::string& channel) override {
    const Watchdog::Watch watch(watchdog_, socket(), absl::Now() + kSetUpTime);
    return Noting(Catching([&] { inbox_ = std::make_unique<Inbox>(connection_, channel); }));
  }

  absl::StatusOr<std::vector<std::string>> TakeNotifications() override {
    RETURN_IF_ERROR(Noting(Catching([this] { connection_.get_notifs(); })));
    return inbox_ == nullptr ? std::vector<std::string>() : inbox_->Take();
  }

  int socket() const override { return connection_.sock(); }

 private:
  pqxx::result Run(const std::string& sql) {
    const Watchdog::Watch watch(watchdog_, connection_.sock(), absl::Now() + kSetUpTime);
    return pqxx::nontransaction(connection_).exec(sql);
  }

  static absl::Status Commit(pqxx::transaction_base& tx, Access access) {
    absl::Status status = Catching([&tx] { tx.commit(); });
    if (access == Access::kWrite && absl::IsUnavailable(status)) {
      return Error(reasons::kOutcomeUnknown,
                   "the connection to PostgreSQL broke during the commit, so the change may or may "
                   "not have been made; repeat the call with the same request_id");
    }
    return status;
  }

  absl::Status Noting(absl::Status status) {
    failed_ = failed_ || absl::IsUnavailable(status) || absl::IsInternal(status);
    return status;
  }

  pqxx::connection connection_;
  pqxx::quiet_errorhandler quiet_;
  Watchdog& watchdog_;
  std::unique_ptr<Inbox> inbox_;
  Statements statements_;
  bool failed_ = false;
};

// Prepared statements, settings, LISTEN and advisory locks all belong to a session. A pooler that
// shares sessions shows itself by moving a connection to another, or by giving two the same.
absl::Status CheckHasOwnSession(PqxxConnection& connection, const std::string& options,
                                Watchdog& watchdog) {
  constexpr int kRounds = 8;
  // A process has one database, and a second connection each time could exhaust the pooler.
  static std::atomic<bool> has_passed = false;
  if (has_passed || !connection.IsThroughAPooler()) return absl::OkStatus();
  PqxxConnection other(options, watchdog);
  const int own = connection.Backend();
  for (int round = 0; round < kRounds; ++round) {
    if (connection.Backend() == own && other.Backend() != own) continue;
    return absl::FailedPreconditionError(
        "--database_url: it leads to a pooler that shares sessions, such as PgBouncer in "
        "transaction mode; connect to PostgreSQL itself, or set pool_mode = session");
  }
  has_passed = true;
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<std::unique_ptr<Connection>> Connection::Open(const std::string& url,
                                                             const std::string& application,
                                                             Watchdog& watchdog,
                                                             absl::Duration lock_timeout) {
  ASSIGN_OR_RETURN(const std::string options, ConnectionString(url, application));
  std::unique_ptr<PqxxConnection> connection;
  absl::Status refusal;
  RETURN_IF_ERROR(Catching([&] {
    try {
      connection = std::make_unique<PqxxConnection>(options, watchdog);
      // Before the settings, which would stay in a session that others use.
      refusal = CheckHasOwnSession(*connection, options, watchdog);
      if (refusal.ok()) connection->SetUp(lock_timeout);
    } catch (const pqxx::broken_connection& error) {
      refusal = Unreachable(EveryHostsLine(error));
    }
  }));
  RETURN_IF_ERROR(refusal);
  return connection;
}

bool IsLockTimeout(const absl::Status& failure) {
  return absl::IsAborted(failure) && failure.message() == kLockIsHeld;
}

}  // namespace serin::db
