#pragma once

#include <memory>
#include <optional>
#include <set>
#include <vector>

#include "absl/synchronization/mutex.h"

#include "config-service/core/delivery/nacos_listens.h"
#include "config-service/protocols/nacos/grpc/part.h"

namespace serin::config::nacos_api {

// A connection's listens, and the names that it has yet to push. Thread-safe.
class Listens final : public Part {
 public:
  using Name = NacosListens::Name;

  Listens(std::weak_ptr<Line> line, Delivery& delivery)
      : Part(std::move(line)),
        delivery_(delivery),
        listens_(delivery, NacosListens::Transport::kConnection) {}

  // As in NacosListens.
  absl::StatusOr<std::vector<Name>> Add(NacosRequester requester,
                                        const std::vector<NacosListens::Entry>& entries);
  void Remove(const std::vector<Name>& names);
  absl::StatusOr<std::shared_ptr<const View>> Read(NacosRequester requester, const Name& name);

  void WakeFor(const Topics& changed) override;
  void Tick();
  std::optional<Push> NextPush(const std::string& request_id);
  void End(NacosSessions::Ending ending);

 private:
  void CheckDoubts();
  void Queue(absl::FunctionRef<std::vector<Name>(NacosListens&)> find);

  Delivery& delivery_;
  absl::Mutex mutex_;
  NacosListens listens_ ABSL_GUARDED_BY(mutex_);
  std::set<Name> to_push_ ABSL_GUARDED_BY(mutex_);
  bool is_checking_ ABSL_GUARDED_BY(mutex_) = false;
  bool has_ended_ ABSL_GUARDED_BY(mutex_) = false;
};

// A config's name as the client spelled it, which is how it looks it up.
Json FieldsOf(const nacos::ConfigName& name);

}  // namespace serin::config::nacos_api
