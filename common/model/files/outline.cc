#include "common/model/files/outline.h"

#include <algorithm>
#include <list>
#include <mutex>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"

#include "common/base/macros.h"
#include "common/model/files/scalars.h"
#include "common/model/files/writer.h"
#include "common/model/formats/document.h"
#include "common/model/formats/flatten.h"
#include "common/model/formats/profiles.h"
#include "common/model/formats/syntax.h"
#include "common/model/limits.h"

// NOLINTBEGIN(misc-no-recursion): as deep as a tree, which CheckSyntax bounds.
namespace serin {
namespace {

using KeyVisitor = absl::FunctionRef<void(std::string& name, const Tree& value)>;

// `name` has the section's prefix, of `prefix_size`, and the path to `mapping` with a last dot.
void VisitKeysIn(const Tree& mapping, std::string& name, size_t prefix_size, KeyVisitor visit) {
  const size_t length = name.size();
  for (const auto& [step, value] : mapping.members) {
    name += step;
    if (!value->members.empty()) {
      VisitKeysIn(*value, name += '.', prefix_size, visit);
    } else if (prefix_size == 0 || !IsProfileKey(absl::string_view(name).substr(prefix_size))) {
      if (name == kContentKey) name = std::string(kOwnContentKey);
      visit(name, *value);
    }
    name.resize(length);
  }
}

void VisitKeys(const Outline& outline, KeyVisitor visit) {
  for (size_t i = 0; i < outline.documents.size(); ++i) {
    const Tree& document = *outline.documents[i];
    std::string name = InProfile(outline.conditions[i], "");
    if (document.kind == Tree::Kind::kList) visit(name, document);
    VisitKeysIn(document, name, name.size(), visit);
  }
}

struct ScalarWalk {
  void Walk(const Tree& tree) {
    const size_t length = path.size();
    if (tree.kind == Tree::Kind::kScalar)
      visit({path, absl::string_view(path).substr(0, key_size), tree, lists});
    for (size_t i = 0; i < tree.items.size(); ++i, path.resize(length)) {
      absl::StrAppend(&path, "[", i, "]");
      lists.emplace_back(&tree, i);
      Walk(*tree.items[i]);
      lists.pop_back();
    }
    for (size_t i = 0; i < tree.members.size(); ++i, path.resize(length)) {
      absl::StrAppend(&path, ".", tree.members[i].first);
      Walk(*tree.members[i].second);
    }
  }

  absl::FunctionRef<void(const Outline::Scalar&)> visit;
  std::string& path;
  size_t key_size;
  std::vector<std::pair<const Tree*, size_t>> lists;
};

bool IsTextScalar(const Tree& scalar, Format format) {
  return !scalar.plain || (format == Format::kYaml && IsAlwaysText(scalar.scalar));
}

void ListKeys(Outline& outline) {
  absl::flat_hash_map<std::string, size_t> index;
  VisitKeys(outline, [&](const std::string& name, const Tree& value) {
    // PostgreSQL's text cannot hold such a name.
    if (name.empty() || absl::StrContains(name, '\0')) outline.has_keys = false;
    const auto [place, is_new] = index.try_emplace(name, outline.keys.size());
    if (is_new) outline.keys.push_back({name});
    const bool is_text = value.kind == Tree::Kind::kScalar && IsTextScalar(value, outline.format);
    const char kind = is_text ? '"' : static_cast<char>('0' + static_cast<int>(value.kind));
    outline.keys[place->second].value = ShownValue(value, outline.format) + '\0' + kind + value.tag;
  });
}

absl::StatusOr<Outline::Ref> ReadOutline(Format format, absl::string_view text) {
  auto outline = std::make_shared<Outline>();
  outline->format = format;
  outline->text = std::string(text);
  ASSIGN_OR_RETURN(outline->warnings, CheckSyntax(format, text));
  ASSIGN_OR_RETURN(outline->documents, ReadTrees(format, text));
  RETURN_IF_ERROR(CheckCanBeFlattened(outline->documents));
  std::erase_if(outline->documents, [](const Tree::Ref& document) { return document->is_null(); });
  for (const Tree::Ref& document : outline->documents) {
    outline->conditions.push_back(format == Format::kYaml ? ConditionOf(*document) : "");
    if (document->kind != Tree::Kind::kMapping) outline->has_keys = false;
    RETURN_IF_ERROR(limits::CheckKeySize(outline->conditions.back()));
  }
  if (outline->documents.size() > limits::kKeyedDocuments) outline->has_keys = false;
  ListKeys(*outline);
  return outline;
}

class RecentOutlines {
 public:
  // A smaller text is read quickly enough. An outline takes some 20 times its text's memory.
  static constexpr size_t kSmallestText = 2048;
  static constexpr size_t kMostOutlines = 16;
  static constexpr size_t kMostKeys = 200'000;

  Outline::Ref Find(Format format, absl::string_view text) {
    const std::scoped_lock lock(mutex_);
    const auto found = std::ranges::find_if(recent_, [&](const Outline::Ref& outline) {
      return outline->format == format && outline->text == text;
    });
    if (found == recent_.end()) return nullptr;
    recent_.splice(recent_.begin(), recent_, found);
    return recent_.front();
  }

  void Add(Outline::Ref outline) {
    std::list<Outline::Ref> dropped;  // Freed once the lock is.
    const std::scoped_lock lock(mutex_);
    recent_.push_front(std::move(outline));
    size_t bytes = 0;
    size_t keys = 0;
    auto end = recent_.begin();
    for (size_t kept = 0; end != recent_.end() && kept < kMostOutlines; ++end, ++kept) {
      bytes += (*end)->text.size();
      keys += (*end)->keys.size();
      if (bytes > 2 * limits::kNamespaceBytes || keys > kMostKeys) break;
    }
    dropped.splice(dropped.end(), recent_, end, recent_.end());
  }

 private:
  std::mutex mutex_;
  std::list<Outline::Ref> recent_;
};

bool SameMembers(const Tree& a, const Tree& b, Format format) {
  absl::flat_hash_map<absl::string_view, const Tree*> in_b;
  for (size_t i = 0; i < a.members.size(); ++i) {
    const auto& [name, value] = a.members[i];
    const Tree* other = b.members[i].second.get();
    if (name != b.members[i].first) {
      for (size_t j = in_b.size(); j < b.members.size(); ++j)
        in_b[b.members[j].first] = b.members[j].second.get();
      if (!in_b.contains(name)) return false;
      other = in_b[name];
    }
    const bool quotes_differ = a.quoted_keys.contains(name) != b.quoted_keys.contains(name);
    if ((quotes_differ && !IsAlwaysText(name)) || !SameTree(*value, *other, format)) return false;
  }
  return true;
}

}  // namespace

absl::StatusOr<Outline::Ref> Outline::Of(Format format, absl::string_view text) {
  static auto& recent = *new RecentOutlines;
  if (text.size() < RecentOutlines::kSmallestText) return ReadOutline(format, text);
  if (Ref known = recent.Find(format, text)) return known;
  ASSIGN_OR_RETURN(Ref outline, ReadOutline(format, text));
  recent.Add(outline);
  return outline;
}

void Outline::VisitScalars(absl::FunctionRef<void(const Scalar&)> visit) const {
  VisitKeys(*this, [visit](std::string& name, const Tree& value) {
    ScalarWalk{visit, name, name.size()}.Walk(value);
  });
}

std::string ShownValue(const Tree& value, Format format) {
  return value.kind == Tree::Kind::kScalar ? value.scalar : TreeWriter{format}.Flow(value);
}

absl::string_view ShownValue(const Entry& key) {
  const absl::string_view value = *key.value;
  return value.substr(0, value.rfind('\0'));
}

bool IsText(const Entry& key) { return key.value->at(ShownValue(key).size() + 1) == '"'; }

bool IsWithin(absl::string_view path, absl::string_view outer) {
  return absl::ConsumePrefix(&path, outer) && (path.empty() || path[0] == '.' || path[0] == '[');
}

bool SameTree(const Tree& a, const Tree& b, Format format) {
  if (&a == &b) return true;
  if (a.kind != b.kind || a.tag != b.tag || a.scalar != b.scalar ||
      a.members.size() != b.members.size())
    return false;
  if (a.kind == Tree::Kind::kScalar)
    return a.plain == b.plain || IsTextScalar(a, format) == IsTextScalar(b, format);
  const auto same = [format](const Tree::Ref& x, const Tree::Ref& y) {
    return SameTree(*x, *y, format);
  };
  return std::ranges::equal(a.items, b.items, same) && SameMembers(a, b, format);
}

bool SameDocuments(std::vector<Tree::Ref> a, std::vector<Tree::Ref> b, Format format) {
  const auto is_empty = [](const Tree::Ref& tree) {
    return tree->kind == Tree::Kind::kMapping && tree->is_leaf();
  };
  std::erase_if(a, is_empty);
  std::erase_if(b, is_empty);
  return std::ranges::equal(
      a, b, [format](const Tree::Ref& x, const Tree::Ref& y) { return SameTree(*x, *y, format); });
}

}  // namespace serin
// NOLINTEND(misc-no-recursion)
