#include "admin-service/secrets/apply_marks.h"

#include <map>
#include <set>
#include <utility>

#include "absl/strings/escaping.h"

#include "admin-service/config/drafts/draft_store.h"
#include "admin-service/config/drafts/hidden_values.h"
#include "admin-service/config/drafts/value_store.h"
#include "admin-service/secrets/encryption.h"
#include "common/base/crypto.h"
#include "common/base/error.h"
#include "common/base/macros.h"
#include "common/changelog/release_reader.h"
#include "common/model/limits.h"

namespace serin::admin {
namespace {

// $3 are the keys, and $4 says that any row may have them inside it.
constexpr absl::string_view kMayHaveKeys = R"sql(
  v.value IS NOT NULL AND (v.key = ANY($3) OR $4 OR starts_with(v.key, '%') AND
                           substr(v.key, strpos(v.key, '.') + 1) = ANY($3)))sql";

// Finding a path means parsing the file. Older versions than fit in this are hidden whole, so that
// a long history cannot keep a password from being marked.
constexpr size_t kMostParsedBytes = 32 * limits::kMiB;

class MarkApplier {
 public:
  MarkApplier(db::Transaction& tx, const Namespace& ns, secrets::Masker& hidden)
      : tx_(tx), ns_(ns), hidden_(hidden) {}

  absl::Status Apply(const db::Rows& rows) {
    std::vector<int64_t> to_encrypt;
    std::vector<int64_t> to_decrypt;
    for (const db::Row& row : rows) {
      ASSIGN_OR_RETURN(const Content stored, changelog::ReadValues(tx_, {row.Int("id")}));
      const Entry& old = stored.front();
      ASSIGN_OR_RETURN(const SecretMarks* marks, MarksOf(row.Int("marked_by")));
      parsed_bytes_ += old.value->size();
      const bool is_too_old = HasPaths(ns_.format()) && !marks->empty() &&
                              parsed_bytes_ > kMostParsedBytes && !row.Bool("in_use");
      const Entry now = is_too_old ? Entry{.value = old.value, .secret = true}
                                   : Concealed(*marks, old, row.Bool("is_live"));
      if (now.secret != old.secret) (now.secret ? to_encrypt : to_decrypt).push_back(old.id);
      if (now.secret == old.secret && now.secret_paths == old.secret_paths) continue;
      if (!is_too_old) NoteHidden(old, now);
      if (now.secret_paths == old.secret_paths) continue;
      RETURN_IF_ERROR(
          tx_.Execute("UPDATE config_values SET secret_paths = nullif($2, ''::bytea) WHERE id = $1",
                      {old.id, db::Bytes{StoredStamps(now.secret_paths)}}));
    }
    RETURN_IF_ERROR(SetEncrypted(tx_, to_decrypt, false));
    return SetEncrypted(tx_, to_encrypt, true);
  }

 private:
  absl::StatusOr<const SecretMarks*> MarksOf(int64_t app_id) {
    if (const auto known = marks_.find(app_id); known != marks_.end()) return &known->second;
    Namespace of_app = ns_;
    of_app.app_id = app_id;
    ASSIGN_OR_RETURN(const std::vector<std::string> keys, SecretKeysOf(tx_, of_app));
    return &marks_.try_emplace(app_id, ns_.format(), keys).first->second;
  }

  // Whoever unmarks a key has no claim to what a deleted namespace held.
  Entry Concealed(const SecretMarks& marks, Entry entry, bool is_live) const {
    if (!is_live && entry.is_wholly_secret()) return entry;
    if (is_live) {
      absl::erase_if(entry.secret_paths,
                     [&marks](const auto& secret) { return !marks.Covers(secret.first); });
      entry.secret = !entry.secret_paths.empty();
    }
    // Versions with the same value get the same stamp, so that marking it changes no diff.
    const auto stamp = [this](const std::string& path, const std::string& value) {
      constexpr size_t kBytes = 8;
      return absl::BytesToHexString(crypto::HmacSha256(salt_ + path, value).substr(0, kBytes));
    };
    Conceal(marks, entry, stamp).IgnoreError();
    return entry;
  }

  void NoteHidden(const Entry& old, const Entry& now) {
    if (old.is_wholly_secret()) return;
    const std::vector<std::string> known = SecretsIn(ns_.format(), old);
    const std::set<absl::string_view> were_secret(known.begin(), known.end());
    for (const std::string& secret : SecretsIn(ns_.format(), now)) {
      if (!were_secret.contains(secret)) hidden_.Add(secret);
    }
  }

  db::Transaction& tx_;
  const Namespace& ns_;
  secrets::Masker& hidden_;
  const std::string salt_ = crypto::RandomBytes(32);
  size_t parsed_bytes_ = 0;
  // By app.
  std::map<int64_t, SecretMarks> marks_;
};

}  // namespace

absl::Status ApplyMarks(Write& write, const Namespace& ns, const std::vector<std::string>& keys,
                        secrets::Masker& hidden) {
  const std::string own_sql = absl::StrCat(R"sql(
    SELECT id, app_id AS marked_by,
           EXISTS (SELECT FROM namespaces WHERE id = v.namespace_id) AS is_live,
           $4 AND id IN (
             SELECT value_id FROM namespaces n JOIN draft_items i ON i.namespace_id = n.id
             WHERE n.definition_id = $1
             UNION ALL
             SELECT unnest(value_ids) FROM namespaces n JOIN releases r ON r.uid = n.current_release_uid
             WHERE n.definition_id = $1) AS in_use
    FROM config_values v
    WHERE definition_id = $1 AND environment_id = $2 AND $5::bigint IN (0, app_id) AND)sql",
                                           kMayHaveKeys, " ORDER BY v.id DESC");
  // Of the namespaces that had this one's name before it, and of their overrides.
  const std::string former_sql = absl::StrCat(R"sql(
    SELECT v.id, $5::bigint AS marked_by, false AS is_live, false AS in_use
    FROM value_origins o JOIN config_values v USING (definition_id, environment_id, app_id)
    WHERE o.namespace_key = $1 AND o.environment_key = $2 AND $6 IN (o.app_key, o.defined_by_key)
      AND NOT EXISTS (SELECT FROM namespaces WHERE id = v.namespace_id) AND)sql",
                                              kMayHaveKeys, " ORDER BY v.id DESC");
  db::Transaction& tx = write.tx();
  const bool has_paths = HasPaths(ns.format());
  MarkApplier applier(tx, ns, hidden);
  const int64_t only_app = ns.is_override() ? ns.app_id : 0;
  ASSIGN_OR_RETURN(const db::Rows own, tx.Query(own_sql, {ns.definition_id, ns.environment_id, keys,
                                                          has_paths, only_app}));
  RETURN_IF_ERROR(applier.Apply(own));
  ASSIGN_OR_RETURN(const db::Rows former,
                   tx.Query(former_sql, {ns.name.ns.key(), ns.name.env.key(), keys, has_paths,
                                         ns.app_id, ns.name.app.key()}));
  return applier.Apply(former);
}

absl::Status CheckCanBeMasked(db::Transaction& tx, const Namespace& place) {
  if (!HasPaths(place.format())) return absl::OkStatus();
  ASSIGN_OR_RETURN(const std::vector<std::string> keys, SecretKeysOf(tx, place));
  const SecretMarks marks(place.format(), keys);
  ASSIGN_OR_RETURN(const Draft draft, LoadDraft(tx, place));
  ASSIGN_OR_RETURN(Content entries, LoadReleased(tx, place));
  for (const Item& item : draft.items) entries.push_back(item.entry);
  for (Entry& entry : entries) {
    const auto any_stamp = [](const std::string&, const std::string&) { return NewStamp(""); };
    RETURN_IF_ERROR(Prefixed("in " + place.name.target(),
                             WithoutQuotes(marks, Conceal(marks, entry, any_stamp))));
  }
  return absl::OkStatus();
}

}  // namespace serin::admin
