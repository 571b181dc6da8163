#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "tests/support/values.h"

// One namespace and its branches, as the API describes them. Shares no code with the services.
namespace serin::test::reference {

struct Client {
  std::string id;
  std::string label;
  // Its address is 10.{network}.0.1.
  int network = 0;
};

// A percentage is all or nothing here, since the hash is no part of the API.
struct Rule {
  std::string client_id;
  std::string label;
  // 10.{network}.0.0/16, unless it is 0.
  int network = 0;
  bool everyone = false;
};

// "OK", or the reason for a refusal.
using Verdict = std::string;

// A `branch` is an id, "gray" for the unnamed one, or empty for the namespace itself.
class Model {
 public:
  Verdict Set(const std::string& branch, const std::string& key, const std::string& value) {
    return On(branch, [&](Line& line) {
      Write(line, key, value);
      return "OK";
    });
  }

  Verdict Unset(const std::string& branch, const std::string& key) {
    if (!branch.empty() && parent_.released().contains(key)) return Set(branch, key, kMissing);
    return Forget(branch, key);
  }

  // On a branch, this is `inherit`.
  Verdict Forget(const std::string& branch, const std::string& key) {
    return On(branch, [&](Line& line) { return line.draft.erase(key) ? "OK" : "KEY_NOT_FOUND"; });
  }

  Verdict Discard(const std::string& branch) {
    return On(branch, [](Line& line) {
      line.CarryIntoDraft(Content(line.draft), line.released());
      return "OK";
    });
  }

  Verdict Publish(const std::string& branch) {
    return On(branch, [](Line& line) {
      if (line.releases.empty() || line.draft != line.released()) line.Advance(line.draft);
      return "OK";
    });
  }

  Verdict Rollback(const std::string& branch, size_t to_release) {
    return On(branch, [&](Line& line) {
      if (line.releases.empty() || to_release == line.releases.size()) return "NO_EARLIER_RELEASE";
      if (to_release > line.releases.size()) return "NOT_FOUND";
      Lineage restored = to_release == 0 ? line.releases.back() : line.releases[to_release - 1];
      if (to_release == 0) restored.pop_back();
      if (restored.empty()) return "NO_EARLIER_RELEASE";
      line.CarryIntoDraft(line.released(), restored.back());
      line.releases.push_back(std::move(restored));
      return "OK";
    });
  }

  Verdict CreateBranch(const std::string& branch) {
    if (std::ranges::count(branches_, branch, &Line::id) > 0) return "BRANCH_EXISTS";
    branches_.push_back({.id = branch});
    return "OK";
  }

  Verdict SetRules(const std::string& branch, const std::vector<Rule>& rules) {
    return On(branch, [&](Line& line) {
      line.rules = rules;
      return "OK";
    });
  }

  Verdict Promote(const std::string& branch, bool force) {
    return On(branch, [&](Line& line) {
      if (line.releases.empty()) return "NOTHING_TO_PROMOTE";
      const Content before = parent_.released();
      for (const auto& [key, item] : line.released()) {
        const std::string now = ValueOf(before, key);
        if (!force && now != item.parents_value && now != item.value) return "PROMOTE_CONFLICT";
      }
      parent_.Advance(LaidOver(before, line.released()));
      parent_.CarryIntoDraft(before, parent_.released());
      End(branch);
      return "OK";
    });
  }

  Verdict Abandon(const std::string& branch) {
    return On(branch, [&](Line& /*line*/) {
      End(branch);
      return "OK";
    });
  }

  // Nothing if nothing is published for this client.
  std::optional<Values> ServedTo(const Client& client) const {
    const auto names_it = [&](const Rule& rule) {
      return rule.client_id == client.id || rule.label == client.label ||
             rule.network == client.network;
    };
    const Line* branch = OldestBranchWith(names_it);
    if (branch == nullptr)
      branch = OldestBranchWith([](const Rule& rule) { return rule.everyone; });
    if (branch != nullptr) return Flatten(LaidOver(parent_.released(), branch->released()));
    if (parent_.releases.empty()) return std::nullopt;
    return Flatten(parent_.released());
  }

  // Nothing for a branch that is not active. A deleted key's value is kMissing.
  std::optional<Values> DraftOf(const std::string& branch) const {
    if (branch.empty()) return Flatten(parent_.draft);
    const auto line = std::ranges::find(branches_, branch, &Line::id);
    return line == branches_.end() ? std::nullopt : std::optional(Flatten(line->draft));
  }

 private:
  struct Item {
    bool operator==(const Item& other) const { return value == other.value; }

    // kMissing where a branch deletes the key.
    std::string value;
    // What the parent had released when the branch began to override the key.
    std::string parents_value;
  };
  using Content = std::map<std::string, Item>;
  // A release's content, after those that repeated rollbacks would go back through.
  using Lineage = std::vector<Content>;

  // The namespace, or a branch.
  struct Line {
    Content released() const { return releases.empty() ? Content() : releases.back().back(); }

    void Advance(const Content& content) {
      Lineage lineage = releases.empty() ? Lineage() : releases.back();
      lineage.push_back(content);
      releases.push_back(std::move(lineage));
    }

    // The draft follows a change, except in keys where it holds an edit of its own.
    void CarryIntoDraft(const Content& before, const Content& after) {
      const auto agree = [](const Content& a, const Content& b, const std::string& key) {
        return a.contains(key) == b.contains(key) && ValueOf(a, key) == ValueOf(b, key);
      };
      Content either = before;
      either.insert(after.begin(), after.end());
      for (const auto& [key, item] : either) {
        if (agree(before, after, key) || !agree(before, draft, key)) continue;
        draft.erase(key);
        if (after.contains(key)) draft[key] = after.at(key);
      }
    }

    std::string id;
    Content draft;
    std::vector<Lineage> releases;
    std::vector<Rule> rules;
  };

  template <typename Action>
  Verdict On(const std::string& branch, const Action& action) {
    if (branch.empty()) return action(parent_);
    const auto line = std::ranges::find(branches_, branch, &Line::id);
    if (line != branches_.end()) return action(*line);
    // The unnamed branch answers to "gray" only while it is active.
    return branch != "gray" && ended_.contains(branch) ? "BRANCH_ENDED" : "NOT_FOUND";
  }

  template <typename Predicate>
  const Line* OldestBranchWith(const Predicate& picks) const {
    const auto line = std::ranges::find_if(branches_, [&](const Line& branch) {
      return !branch.releases.empty() && std::ranges::any_of(branch.rules, picks);
    });
    return line == branches_.end() ? nullptr : &*line;
  }

  void Write(Line& line, const std::string& key, const std::string& value) {
    line.draft.try_emplace(key, Item{.parents_value = ValueOf(parent_.released(), key)});
    line.draft[key].value = value;
  }

  void End(const std::string& branch) {
    ended_.insert(branch);
    std::erase_if(branches_, [&](const Line& line) { return line.id == branch; });
  }

  static std::string ValueOf(const Content& content, const std::string& key) {
    return content.contains(key) ? content.at(key).value : kMissing;
  }

  static Content LaidOver(Content base, const Content& overrides) {
    for (const auto& [key, item] : overrides) base[key] = item;
    std::erase_if(base, [](const auto& entry) { return entry.second.value == kMissing; });
    return base;
  }

  static Values Flatten(const Content& content) {
    Values values;
    for (const auto& [key, item] : content) values[key] = item.value;
    return values;
  }

  Line parent_;
  // The active ones, oldest first.
  std::vector<Line> branches_;
  std::set<std::string> ended_;
};

}  // namespace serin::test::reference
