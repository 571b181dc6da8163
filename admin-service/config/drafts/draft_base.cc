#include "admin-service/config/drafts/draft_base.h"

#include "admin-service/config/drafts/hidden_values.h"
#include "common/base/macros.h"
#include "common/model/files/layering.h"

namespace serin::admin {

bool DraftBase::HoldsKeys(const Draft& draft) const {
  return (is_branch || is_override) && !marks.hides_the_file() &&
         WholeFileIn(draft.entries()) == nullptr;
}

Content DraftBase::OwnFile(const Draft& draft) const {
  return FileOver(format(), RefsTo(inherited), draft.entries());
}

Content DraftBase::ServedFile(const Draft& draft) const {
  if (from_public.empty()) return OwnFile(draft);
  const Content own = Stack(format(), RefsTo(inherited), draft.entries());
  return FileOver(format(), RefsTo(from_public), RefsTo(own));
}

absl::Status DraftBase::SettleSecrets(const Entry* before, Entry& file) const {
  RETURN_IF_ERROR(KeepHiddenPaths(format(), before, file));
  // The same rule as KeepRepeatedSecrets has for whole values.
  absl::flat_hash_map<std::string, std::string> written_before;
  if (writer_may_reveal && before != nullptr && !before->secret_paths.empty()) {
    ASSIGN_OR_RETURN(const Outline::Ref outline, Outline::Of(format(), *before->value));
    outline->VisitScalars([&](const Outline::Scalar& scalar) {
      const auto stamp = before->secret_paths.find(scalar.path);
      if (stamp == before->secret_paths.end() || WriterOfStamp(stamp->second) != writer) return;
      written_before[scalar.path] = scalar.tree.scalar;
    });
  }
  return Conceal(marks, file, [&](const std::string& path, const std::string& value) {
    const auto old = written_before.find(path);
    return old != written_before.end() && old->second == value ? before->secret_paths.at(path)
                                                               : NewStamp(writer);
  });
}

}  // namespace serin::admin
