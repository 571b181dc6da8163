#include "tests/bench/rig/load.h"

#include <fstream>
#include <stdexcept>

#include "absl/strings/substitute.h"
#include "gtest/gtest.h"
#include "re2/re2.h"

#include "common/base/files.h"
#include "tests/support/program.h"
#include "tests/support/status_matchers.h"

namespace serin::test {
namespace {

constexpr int kLoadSeconds = 2;
constexpr int kReadsAtOnce = 128;

struct Loader {
  Arguments command;
  // Is given as the file `input`.
  std::string input;
  // Matches the output only if nothing failed. Captures how many answers and bytes were read.
  const char* pattern;
  size_t answer_bytes;
};

void RunLoad(const Loader& load, const Processes& servers, Figure& figure) {
  const auto directory = Must(files::TemporaryDirectory::Make("serin-load"));
  std::ofstream(directory.path() / "input") << load.input;
  double answers = 0;
  const auto run = [&] {
    const Outcome outcome = RunProgram(load.command, {.directory = directory.path()});
    double bytes = 0;
    if (!RE2::PartialMatch(outcome.out, load.pattern, &answers, &bytes))
      throw std::runtime_error(::testing::PrintToString(outcome));
    // Some were under way at the end.
    EXPECT_NEAR(bytes / static_cast<double>(load.answer_bytes), answers, kReadsAtOnce) << outcome;
    return answers / kLoadSeconds;
  };
  figure.Cost(servers, [&] {
    figure.Rate(run);
    return answers;
  });
}

}  // namespace

void ReadWithWrk(const std::string& address, const std::string& target, const Processes& servers,
                 const std::string& expected, Figure& figure) {
  HttpCrowd sample(address, 1);
  sample.Get(0, target + "?ip=10.0.0.0");
  sample.Await(1, expected);
  // It runs a little over its time, for which its counts are cut.
  const std::string script = absl::Substitute(R"lua(
    local requests, sent = {}, 0
    function init()
      for i = 0, 999 do requests[i] = wrk.format("GET", wrk.path .. "?ip=10.0." .. math.floor(i / 250) .. "." .. i % 250) end
    end
    function request() sent = sent + 1; return requests[sent % 1000] end
    function done(all)
      local e, share = all.errors, $0e6 / all.duration
      print("failed", e.connect + e.read + e.write + e.status + e.timeout, all.requests * share, all.bytes * share)
    end)lua",
                                              kLoadSeconds);
  RunLoad({{"wrk", "--threads", "1", "--connections", std::to_string(kReadsAtOnce), "--duration",
            std::to_string(kLoadSeconds), "--script", "input", "http://" + address + target},
           script,
           R"(failed\s0\s(\S+)\s(\S+))",
           sample.last_answer().size()},
          servers, figure);
}

void ReadWithH2load(const Store& store, const std::string& expected, Figure& figure) {
  constexpr int kCallers = 16;
  const GrpcCall read = store.Read();
  GrpcCrowd sample(store.address(), 1);
  sample.Start(read);
  sample.Await(1, expected);
  RunLoad({{"h2load", "--clients", std::to_string(kCallers), "--max-concurrent-streams",
            std::to_string(kReadsAtOnce / kCallers), "--duration", std::to_string(kLoadSeconds),
            "--data", "input", "--header", "content-type: application/grpc", "--header",
            "te: trailers", "http://" + store.address() + read.path},
           Framed(read.request),
           R"((?s)(\d+) succeeded, 0 failed, 0 errored.*\((\d+)\) data)",
           Framed(sample.last_answer()).size()},
          store.all(), figure);
}

}  // namespace serin::test
