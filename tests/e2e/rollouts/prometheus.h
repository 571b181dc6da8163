#pragma once

#include <filesystem>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"

#include "client/stack/port.h"
#include "common/base/files.h"
#include "tests/support/program.h"
#include "tests/support/status_matchers.h"
#include "tests/support/waiting.h"

namespace serin::test {

// Debian's Prometheus on loopback, which scrapes its targets every second.
class Prometheus {
 public:
  // Both return once it has scraped a target.
  Prometheus(const std::filesystem::path& directory, const std::string& target_url)
      : Prometheus(directory, std::vector{target_url}) {}
  Prometheus(const std::filesystem::path& directory, const std::vector<std::string>& target_urls)
      : port_(Must(stack::Port::Reserve(0))) {
    const std::string program = SERIN_SOURCE_DIR "/build/prometheus/prometheus";
    if (!std::filesystem::exists(program)) {
      throw std::runtime_error(program + " is missing; tests/run.sh unpacks it");
    }
    const std::filesystem::path config = directory / "prometheus.yml";
    Must(files::WritePrivateFile(
        config,
        absl::StrCat("scrape_configs: [{job_name: shop, scrape_interval: 1s, honor_labels: true, "
                     "static_configs: [{targets: ['",
                     absl::StrReplaceAll(absl::StrJoin(target_urls, "', '"), {{"http://", ""}}),
                     "']}]}]\n")));
    process_.emplace(Arguments{program, "--config.file=" + config.native(),
                               "--storage.tsdb.path=" + (directory / "tsdb").native(),
                               "--web.listen-address=" + port_.address()});
    process_->WaitForOutput("Server is ready");
    WaitUntil("Prometheus has scraped", [this] {
      return absl::StrContains(RunProgram({"curl", "--disable", "--noproxy", "*", "--silent",
                                           url() + "/api/v1/query?query=up"})
                                   .out,
                               "\"1\"]");
    });
  }

  std::string url() const { return "http://" + port_.address(); }
  void Stop() { process_.reset(); }

 private:
  stack::Port port_;
  std::optional<Program> process_;
};

}  // namespace serin::test
