#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/container/node_hash_map.h"
#include "absl/status/statusor.h"

#include "common/model/files/outline.h"
#include "common/model/files/rewrite.h"

namespace serin {

// A value, and the mappings that lead to it. A path alone would not say where its dots divide.
struct PlacedValue {
  struct Step {
    std::string name;
    bool is_quoted = false;
  };

  std::string condition;
  // Up to the first list.
  std::vector<Step> steps;
  Tree::Ref value;
};

// Finds and changes values by their paths, each in time that does not grow with the file. An item
// keeps its index until the end, whichever others are removed.
class PathEditor {
 public:
  explicit PathEditor(Outline::Ref outline);

  // Where the path is more than once, as in two documents, the last counts.
  std::optional<PlacedValue> Find(absl::string_view path);

  // Sets a value as a user asks to, and returns the name of the key that it is or is in. Refuses to
  // replace other keys, or to leave a gap in a list.
  absl::StatusOr<std::string> Set(absl::string_view path, Tree::Ref value);
  // Removes all that is at the path, and then the mappings that this leaves empty. Returns the name
  // of the key or mapping that it is or is in.
  absl::StatusOr<std::string> Unset(absl::string_view path);

  // These two carry over a key's change from another version of the file, whatever is in its way.
  void PutKey(absl::string_view name, const PlacedValue& placed);
  void RemoveKey(absl::string_view name);

  // The text with only the changed spans edited. See Rewrite.
  absl::StatusOr<std::string> Write() &&;
  // The same or, where that fails, the documents written afresh.
  std::string WriteAnyhow() &&;

 private:
  // How far a path leads into a document.
  struct Route {
    size_t document = 0;
    std::vector<size_t> indices;
    // The end of the path that it does not reach, with its dot. Empty if it leads all the way.
    std::string rest;
    Tree::Ref reached;
  };
  struct MemberIndex {
    Tree::Ref mapping;  // So that no other takes its address.
    absl::flat_hash_map<std::string, size_t> by_name;
    // What comes before the first dot, in names that have one.
    absl::flat_hash_set<std::string> dotted;
  };

  std::vector<Route> RoutesOf(absl::string_view path);
  void Follow(Route route, std::vector<Route>& routes);
  absl::StatusOr<Route> BestRouteOf(absl::string_view path);
  absl::Status Create(const Route& route, absl::string_view path, Tree::Ref value);
  std::string KeyOn(const Route& route) const;
  std::vector<PlacedValue::Step> StepsOn(const Route& route) const;

  size_t DocumentFor(const std::string& condition, const std::string& first_step);
  MemberIndex& IndexOf(const Tree::Ref& mapping);
  // Copies a node of the text before it is first changed.
  Tree& Own(Tree::Ref& node);
  Tree::Ref& SlotAt(const Route& route);
  Tree::Ref& SlotOfMember(Tree::Ref& mapping, const PlacedValue::Step& step);
  Tree::Ref Compacted(const Tree::Ref& node);
  void Compact();

  Outline::Ref outline_;
  WantedDocuments wanted_;
  std::vector<std::string> conditions_;
  absl::node_hash_map<const Tree*, MemberIndex> indices_;
  absl::flat_hash_map<const Tree*, std::shared_ptr<Tree>> owned_;
};

}  // namespace serin
