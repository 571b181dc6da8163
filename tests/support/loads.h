#pragma once

#include <sys/types.h>

#include <atomic>
#include <cstddef>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <thread>
#include <vector>

#include "absl/status/status.h"
#include "absl/synchronization/mutex.h"

#include "client/stack/server.h"
#include "common/base/descriptor.h"
#include "serin/client/v1/config.grpc.pb.h"
#include "tests/support/values.h"

// What a noisy tenant does, for tests and benchmarks.
namespace serin::test {

// What the portal and the admin service must each stay under.
inline constexpr size_t kMostServiceMib = 512;

// Threads that each do a job, once or until the load ends.
class Load {
 public:
  // Is given its thread's number.
  using Job = std::function<absl::Status(int)>;
  enum class Times : uint8_t { kOnce, kUntilTheEnd };

  Load(int threads, Times times, const Job& job);
  ~Load() { End(); }

  // How many jobs have been done.
  int done() const { return done_; }
  // Waits for those under way, and counts them all by their reason, or else their code, like "OK".
  std::map<std::string, int> End();

 private:
  std::atomic<bool> ending_ = false;
  std::atomic<int> done_ = 0;
  absl::Mutex mutex_;
  std::map<std::string, int> outcomes_;
  std::vector<std::thread> threads_;
};

// A namespace that is almost as large as may be. Each `version` differs in every value.
Values LargeValues(int version);

// Sends `request` over a connection of its own as any gRPC client would, with no word of its size.
absl::Status CallAsAStranger(const stack::Server& portal, const std::string& token,
                             const std::string& path, const std::string& request);
// The status of the answer to `body`, which is sent at once and in chunks if `chunked`. 0 for none.
int PostJson(const stack::Server& portal, const std::string& token, const std::string& path,
             const std::string& body, bool chunked = false);

// Asks a replica for an app over each protocol, and never reads an answer.
class StalledReader {
 public:
  StalledReader(const std::string& grpc_address, const std::string& http_address,
                const std::string& app);
  ~StalledReader() { context_.TryCancel(); }

 private:
  files::Descriptor http_;
  std::unique_ptr<client::v1::ConfigService::Stub> stub_;
  grpc::ClientContext context_;
  std::unique_ptr<grpc::ClientReaderWriter<client::v1::WatchRequest, client::v1::WatchResponse>>
      stream_;
};

// The resident memory of a process: now, and the most that it has had.
size_t ResidentMib(pid_t process);
size_t PeakMib(pid_t process);

}  // namespace serin::test
