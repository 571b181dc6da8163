#include "client/cpp/list_follower.h"

#include <functional>
#include <utility>
#include <vector>

#include "client/cpp/replies.h"
#include "common/base/files.h"
#include "common/base/quote.h"
#include "serin/client/v1/discovery.grpc.pb.h"

namespace serin::sdk {
namespace {

InstanceList ToInstanceList(const client::v1::InstanceList& sent, Source source) {
  std::vector<Instance> instances;
  instances.reserve(sent.instances_size());
  for (const client::v1::Instance& instance : sent.instances()) {
    instances.push_back({.ip = instance.address().ip(),
                         .port = instance.address().port(),
                         .cluster = instance.address().cluster(),
                         .weight = instance.weight(),
                         .healthy = instance.healthy(),
                         .metadata = {instance.metadata().begin(), instance.metadata().end()}});
  }
  return {std::move(instances), {sent.metadata().begin(), sent.metadata().end()}, source};
}

}  // namespace

ListFollower::ListFollower(std::shared_ptr<RegistryContext> context,
                           client::v1::QueryRequest request, ListListener listener)
    : context_(std::move(context)),
      cache_(context_->options, request),
      listener_(std::move(listener)),
      request_(std::move(request)),
      reconnector_(context_->options, context_->connections, context_->log,
                   {"follow", "following", "service " + request_.service().name()}) {
  LoadCache();
  reconnector_.Start([this](const ReplicaLink& link) { return Follow(link); });
  reconnector_.AwaitFirstRound();
}

InstanceList ListFollower::list() const {
  const std::scoped_lock lock(mutex_);
  return list_;
}

void ListFollower::LoadCache() {
  const auto cached = cache_.Load();
  if (!cached.ok()) {
    context_->log.Write(LogLevel::kWarning, "ignoring the cache ", files::QuotePath(cache_.path()),
                        ": ", cached.status().message());
  } else if (const std::optional<client::v1::InstanceList>& list = *cached) {
    list_ = ToInstanceList(*list, Source::kCache);
    request_.set_revision(list->revision());
  }
}

absl::Status ListFollower::Follow(const ReplicaLink& link) {
  request_.set_keep_alive(true);
  Replies<client::v1::InstanceList> stream(
      link, &client::v1::DiscoveryService::Stub::PrepareAsyncSubscribe, request_);
  RETURN_IF_ERROR(stream.Connect());
  ASSIGN_OR_RETURN(const auto first, stream.Read(Clock::now() + kRegistryAnswerTimeout));
  if (!first) return absl::DeadlineExceededError("it did not answer the subscription in time");
  reconnector_.NoteConnected();
  stream.KeepAliveDuring([&] { Take(*first); });
  reconnector_.EndFirstRound();
  reconnector_.Discover(link);
  for (client::v1::InstanceList last = *first;;) {
    ASSIGN_OR_RETURN(auto lists, stream.ReadAll(cache_failing_ ? Clock::now() + kRetryPause
                                                               : Clock::time_point::max()));
    std::erase_if(lists, std::mem_fn(&client::v1::InstanceList::keep_alive));
    if (lists.empty() && !cache_failing_) continue;
    if (!lists.empty()) last = std::move(lists.back());
    stream.KeepAliveDuring([&] { lists.empty() ? Save(last) : Take(last); });
  }
}

void ListFollower::Save(const client::v1::InstanceList& sent) {
  const absl::Status saved = cache_.Save(sent);
  if (!std::exchange(cache_failing_, !saved.ok()) && !saved.ok()) {
    context_->log.Write(LogLevel::kWarning, "cannot cache the instances of ",
                        request_.service().name(), ": ", saved.message());
  }
}

void ListFollower::Take(const client::v1::InstanceList& sent) {
  request_.set_revision(sent.revision());
  const InstanceList list = ToInstanceList(sent, Source::kRemote);
  InstanceList old = list;
  {
    // A swap, so that the old list is freed outside the lock.
    const std::scoped_lock lock(mutex_);
    std::swap(list_, old);
  }
  Save(sent);
  try {
    if (listener_) listener_(list);
  } catch (...) {
    context_->log.Write(LogLevel::kError, "a listener threw ", Quote(CurrentExceptionText(), 1000));
  }
}

}  // namespace serin::sdk
