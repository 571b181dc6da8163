#include "admin-service/config/branches/narrowing.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"

#include "common/model/resolution/ip_address.h"

namespace serin::admin {
namespace {

// What some rules pick, taken together.
class PickedClients {
 public:
  void Add(const v1::Rule& rule) {
    if (rule.except().empty()) {
      percent_ = std::max(percent_, rule.percent());
    } else {
      partial_.push_back(&rule);
    }
    client_ids_.insert(rule.client_ids().begin(), rule.client_ids().end());
    labels_.insert(rule.labels().begin(), rule.labels().end());
    for (const std::string& text : rule.ips()) {
      if (const auto range = IpRange::Parse(text); range.ok()) {
        ranges_.emplace(range->base.Masked(range->bits), range->bits);
      }
    }
  }

  bool Covers(const v1::Rule& rule) const {
    const auto has_id = [this](const std::string& id) { return client_ids_.contains(id); };
    const auto has_label = [this](const std::string& label) { return labels_.contains(label); };
    const auto has_range = [this](const std::string& text) { return HasRange(text); };
    return percent_ >= 100 || (HasShare(rule) && std::ranges::all_of(rule.client_ids(), has_id) &&
                               std::ranges::all_of(rule.labels(), has_label) &&
                               std::ranges::all_of(rule.ips(), has_range));
  }

 private:
  bool HasShare(const v1::Rule& rule) const {
    const absl::flat_hash_set<absl::string_view> left_out(rule.except().begin(),
                                                          rule.except().end());
    return rule.percent() <= percent_ ||
           std::ranges::any_of(partial_, [&](const v1::Rule* earlier) {
             return rule.percent() <= earlier->percent() &&
                    std::ranges::all_of(earlier->except(), [&](const std::string& name) {
                      return left_out.contains(name);
                    });
           });
  }

  bool HasRange(const std::string& text) const {
    const absl::StatusOr<IpRange> range = IpRange::Parse(text);
    for (int bits = range.ok() ? range->bits : -1; bits >= 0; --bits) {
      if (ranges_.contains({range->base.Masked(bits), bits})) return true;
    }
    return false;
  }

  double percent_ = 0;
  // The rules whose percentages have exceptions.
  std::vector<const v1::Rule*> partial_;
  absl::flat_hash_set<absl::string_view> client_ids_;
  absl::flat_hash_set<absl::string_view> labels_;
  absl::flat_hash_set<std::pair<IpAddress, int>> ranges_;
};

Id AppOfRule(const v1::Rule& rule) { return Id::Parse(IdKind::kApp, rule.app()).value_or(Id()); }

}  // namespace

bool PicksNoMore(const google::protobuf::RepeatedPtrField<v1::Rule>& next,
                 const google::protobuf::RepeatedPtrField<v1::Rule>& before) {
  absl::flat_hash_map<Id, PickedClients> by_app;
  return std::ranges::all_of(next, [&](const v1::Rule& rule) {
    const auto [picked, is_new] = by_app.try_emplace(AppOfRule(rule));
    for (const v1::Rule& earlier : before) {
      const Id app = AppOfRule(earlier);
      if (is_new && (app.empty() || app == picked->first)) picked->second.Add(earlier);
    }
    return picked->second.Covers(rule);
  });
}

bool PicksEveryone(const google::protobuf::RepeatedPtrField<v1::Rule>& rules, const Id& app) {
  google::protobuf::RepeatedPtrField<v1::Rule> everyone;
  v1::Rule& rule = *everyone.Add();
  rule.set_app(app.str());
  rule.add_ips("0.0.0.0/0");
  return PicksNoMore(everyone, rules);
}

}  // namespace serin::admin
