#include "config-service/protocols/nacos/grpc/listens.h"

#include <utility>

namespace serin::config::nacos_api {

Json FieldsOf(const nacos::ConfigName& name) {
  return {{"tenant", name.tenant}, {"group", name.group}, {"dataId", name.data_id}};
}

absl::StatusOr<std::vector<Listens::Name>> Listens::Add(
    NacosRequester requester, const std::vector<NacosListens::Entry>& entries) {
  absl::ReleasableMutexLock lock(&mutex_);
  if (has_ended_) return absl::UnavailableError("the connection has ended");
  auto changed = listens_.Add(shared_from_this(),
                              std::make_shared<NacosRequester>(std::move(requester)), entries);
  lock.Release();
  CheckDoubts();
  return changed;
}

void Listens::Remove(const std::vector<Name>& names) {
  const absl::MutexLock lock(&mutex_);
  listens_.Remove(names);
  for (const Name& name : names) to_push_.erase(name);
}

absl::StatusOr<std::shared_ptr<const View>> Listens::Read(NacosRequester requester,
                                                          const Name& name) {
  const absl::MutexLock lock(&mutex_);
  return listens_.Read(std::move(requester), name);
}

void Listens::WakeFor(const Topics& changed) {
  Queue([&](NacosListens& listens) { return listens.News(shared_from_this(), changed); });
}

void Listens::Tick() {
  Queue([](NacosListens& listens) { return listens.Overdue(); });
  CheckDoubts();
}

void Listens::Queue(absl::FunctionRef<std::vector<Name>(NacosListens&)> find) {
  absl::ReleasableMutexLock lock(&mutex_);
  const std::vector<Name> names = find(listens_);
  to_push_.insert(names.begin(), names.end());
  lock.Release();
  if (!names.empty()) Flush();
}

void Listens::CheckDoubts() {
  absl::ReleasableMutexLock lock(&mutex_);
  const std::optional<uint64_t> doubts = listens_.Doubts();
  if (!doubts || has_ended_ || std::exchange(is_checking_, true)) return;
  lock.Release();
  delivery_.CheckDatabase([this, alive = shared_from_this(), doubts](const absl::Status& fresh) {
    {
      const absl::MutexLock again(&mutex_);
      is_checking_ = false;
      if (!fresh.ok()) return;
      listens_.Checked(*doubts);
    }
    Wake();
    CheckDoubts();
  });
}

std::optional<Push> Listens::NextPush(const std::string& request_id) {
  const absl::MutexLock lock(&mutex_);
  if (to_push_.empty()) return std::nullopt;
  Json fields = PushFields(request_id);
  fields.update(FieldsOf(to_push_.extract(to_push_.begin()).value()));
  return Push{"ConfigChangeNotifyRequest", {Dump(fields)}};
}

void Listens::End(NacosSessions::Ending ending) {
  const absl::MutexLock lock(&mutex_);
  has_ended_ = true;
  listens_.EndConnection(shared_from_this(), ending);
}

}  // namespace serin::config::nacos_api
