#include "config-service/core/tracking/poll_book.h"

namespace serin::config {
namespace {

constexpr absl::Duration kPollRepeatDelay = absl::Seconds(2);

}  // namespace

void PollBook::Begin(const std::string& key, bool is_first, absl::Time now) {
  if (entries_.size() + due_.size() >= most_keys_ && !entries_.contains(key)) return;
  if (is_first && firsts_due_.size() < most_keys_) firsts_due_.insert(key);
  Entry& entry = entries_[key];
  if (entry.open++ == 0) endings_.erase({entry.end_time, key});
  if (now < entry.report_time + quiet_time_ && entry.open <= entry.reported_open) return;
  entry.report_time = now;
  entry.reported_open = entry.open;
  due_.insert(key);
  if (repeats_.size() < most_keys_) repeats_.emplace_back(now + kPollRepeatDelay, key);
}

void PollBook::End(const std::string& key, PollEnding ending, absl::Time now) {
  const auto found = entries_.find(key);
  if (found == entries_.end() || found->second.open == 0) return;
  Entry& entry = found->second;
  const bool closed = ending == PollEnding::kClosedByClient;
  // The next poll may be that of a new process.
  if (closed) entry.report_time = absl::InfinitePast();
  if (--entry.open > 0) return;
  entry.end_time = now + (closed ? kGapAfterClose : kGapAfterAnswer);
  endings_.emplace(entry.end_time, key);
}

void PollBook::Repeat(const std::string& key) {
  if (entries_.contains(key)) due_.insert(key);
}

PollNews PollBook::Take(size_t most, absl::Time now) {
  for (; !repeats_.empty() && repeats_.front().first <= now; repeats_.pop_front()) {
    Repeat(repeats_.front().second);
  }
  while (!endings_.empty() && endings_.begin()->first <= now) {
    const std::string key = std::move(endings_.extract(endings_.begin()).value().second);
    entries_.erase(key);
    due_.insert(key);
  }
  PollNews news;
  for (auto next = due_.begin(); next != due_.end() && most > 0; --most) {
    std::vector<std::string>& list = entries_.contains(*next) ? news.begun : news.ended;
    list.push_back(std::move(due_.extract(next++).value()));
  }
  for (auto next = firsts_due_.begin(); next != firsts_due_.end() && most > 0; --most) {
    news.first.push_back(std::move(firsts_due_.extract(next++).value()));
  }
  return news;
}

void PollBook::PutBack(const PollNews& news) {
  due_.insert(news.begun.begin(), news.begun.end());
  due_.insert(news.ended.begin(), news.ended.end());
  firsts_due_.insert(news.first.begin(), news.first.end());
}

}  // namespace serin::config
