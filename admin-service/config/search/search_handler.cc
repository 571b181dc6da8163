#include <algorithm>
#include <map>
#include <optional>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"

#include "admin-service/config/catalog/namespaces.h"
#include "admin-service/config/drafts/writers.h"
#include "admin-service/config/search/handlers.h"
#include "admin-service/config/search/hits.h"
#include "admin-service/core/lookup.h"
#include "admin-service/core/paging.h"
#include "admin-service/identity/caller_rights.h"
#include "common/base/error.h"
#include "common/changelog/release_reader.h"
#include "common/model/format.h"
#include "common/model/limits.h"
#include "serin/v1/search.pb.h"

namespace serin::admin {
namespace {

constexpr size_t kNamespacesPerQuery = 200;

// Where a search has got to. Hits are in the order of these.
struct SearchPosition {
  int64_t namespace_id = 0;
  int64_t value_id = 0;
  // How many hits in the next value have been returned.
  size_t hits = 0;
};

// The next namespaces and active branches in `scope`, from the id `first` on.
absl::StatusOr<std::map<int64_t, ResourceName>> NamespacesFrom(db::Transaction& tx,
                                                               const Scope& scope, int64_t first) {
  const std::string sql = absl::StrCat(R"sql(
    SELECT n.id, a.name AS app, e.name AS env, c.name AS cluster, d.name AS ns, b.name AS branch
    FROM namespaces n)sql",
                                       kJoinNameParts, R"sql(
    WHERE n.id >= $1 AND coalesce(b.state, 'active') = 'active'
      AND ($2 = '' OR a.name_key = $2) AND $3 IN ('', e.name_key)
      AND $4 IN ('', c.name_key) AND $5 IN ('', d.name_key)
    ORDER BY n.id LIMIT $6)sql");
  ASSIGN_OR_RETURN(const db::Rows rows,
                   tx.Query(sql, {first, scope.app.key(), scope.env.key(), scope.cluster.key(),
                                  scope.ns.key(), kNamespacesPerQuery}));
  std::map<int64_t, ResourceName> names;
  for (const db::Row& row : rows) {
    names[row.Int("id")] = {Id(row.Text("app")), Id(row.Text("env")), Id(row.Text("cluster")),
                            Id(row.Text("ns")), Id(row.Text("branch"))};
  }
  return names;
}

// Values are bytes, so they are compared in their escaped form. That may find too much, but never
// too little, and HitsIn decides.
absl::StatusOr<db::Rows> PossibleHits(db::Transaction& tx, const std::vector<int64_t>& ids,
                                      const SearchPosition& after, const SearchTerms& terms,
                                      const std::vector<int64_t>& with_paths) {
  constexpr absl::string_view kSql = R"sql(
    SELECT used.*, v.key, v.seal_key IS NOT NULL AS secret, v.secret_paths IS NOT NULL AS in_part,
           CASE WHEN v.seal_key IS NULL THEN v.value END AS value
    FROM (
      SELECT namespace_id, value_id, bool_or(in_draft) AS in_draft, bool_or(NOT in_draft) AS in_release
      FROM (SELECT namespace_id, value_id, true AS in_draft FROM draft_items
            WHERE namespace_id = ANY($1)
            UNION ALL
            SELECT n.id, unnest(r.value_ids), false
            FROM namespaces n JOIN releases r ON r.uid = n.current_release_uid
            WHERE n.id = ANY($1)) both_sides
      WHERE (namespace_id, value_id) > ($2, $3) GROUP BY 1, 2 ORDER BY 1, 2) used,
      LATERAL (SELECT * FROM config_values WHERE id = used.value_id LIMIT 1) v
    WHERE v.value IS NOT NULL AND (
      $5 AND strpos(lower(encode(convert_to(v.key, 'UTF8'), 'escape') COLLATE "C"),
                    encode($4, 'escape')) > 0 OR
      $6 AND v.seal_key IS NULL
         AND strpos(lower(encode(v.value, 'escape') COLLATE "C"), encode($4, 'escape')) > 0
      OR used.namespace_id = ANY($8) AND (v.secret_paths IS NOT NULL OR $5 AND
           strpos(lower(encode(v.value, 'escape') COLLATE "C"), encode($9, 'escape')) > 0))
    ORDER BY 1, 2 LIMIT $7)sql";
  return tx.Query(kSql,
                  {ids, after.namespace_id, after.value_id, db::Bytes{terms.needle}, terms.in_keys,
                   terms.in_values, kRowsAtOnce, with_paths, db::Bytes{LongestStep(terms.needle)}});
}

absl::StatusOr<Entry> SearchedEntry(db::Transaction& tx, const db::Row& row) {
  if (!row.Bool("in_part"))
    return Entry{.key = row.Text("key"), .value = row.Bytes("value"), .secret = row.Bool("secret")};
  ASSIGN_OR_RETURN(Content stored, changelog::ReadValues(tx, {row.Int("value_id")}));
  return std::move(stored.front());
}

// A draft and a release that differ in one key of a file are two rows, but agree on the other keys.
// Such a hit is reported once, with the draft's row.
absl::Status JoinWithOtherSide(db::Transaction& tx, Format format, const db::Row& row,
                               const Entry& file, std::vector<Hit>& hits) {
  constexpr absl::string_view kSql = R"sql(
    SELECT CASE WHEN $2
      THEN (SELECT r.value_ids[1] FROM namespaces n JOIN releases r ON r.uid = n.current_release_uid
            WHERE n.id = $1)
      ELSE (SELECT value_id FROM draft_items WHERE namespace_id = $1 AND key = 'content') END AS id)sql";
  const bool is_draft = row.Bool("in_draft");
  ASSIGN_OR_RETURN(const int64_t id, QueryInt(tx, "id", kSql, {row.Int("namespace_id"), is_draft}));
  if (id == 0) return absl::OkStatus();
  ASSIGN_OR_RETURN(const Content other, changelog::ReadValues(tx, {id}));
  absl::StatusOr<FileKeys> ours = FileKeys::Of(format, &file);
  absl::StatusOr<FileKeys> theirs = FileKeys::Of(format, &other.front());
  if (!ours.ok() || !theirs.ok() || other.front().key != kContentKey) return absl::OkStatus();
  for (Hit& hit : hits) {
    const std::optional<Entry> here = StampedValueAt(*ours, file, hit.key());
    const std::optional<Entry> there = StampedValueAt(*theirs, other.front(), hit.key());
    if (here && there && SameValue(&*here, &*there)) hit.set_in_release(is_draft);
  }
  std::erase_if(hits, [](const Hit& hit) { return !hit.in_draft() && !hit.in_release(); });
  return absl::OkStatus();
}

class Search {
 public:
  Search(db::Transaction& tx, const v1::SearchKeysRequest& request, int page_size,
         SearchPosition position)
      : tx_(tx),
        terms_{absl::AsciiStrToLower(request.text()), !request.values_only(), !request.keys_only()},
        page_size_(page_size),
        position_(position) {}

  // Returns whether there is a hit that the page has no room for.
  absl::StatusOr<bool> Fill(const Scope& scope, const Rights& rights) {
    for (int64_t first = position_.namespace_id;;) {
      ASSIGN_OR_RETURN(const auto names, NamespacesFrom(tx_, scope, first));
      std::vector<int64_t> ids;
      for (const auto& [id, name] : names) {
        if (rights.Allows(v1::PERMISSION_VIEW, Scope::Of(name))) ids.push_back(id);
      }
      ASSIGN_OR_RETURN(const bool is_full, FillFrom(ids, names));
      if (is_full || names.size() < kNamespacesPerQuery) return is_full;
      first = names.rbegin()->first + 1;
    }
  }

  v1::SearchKeysResponse& page() { return page_; }
  const SearchPosition& position() const { return position_; }

 private:
  absl::StatusOr<bool> FillFrom(const std::vector<int64_t>& ids,
                                const std::map<int64_t, ResourceName>& names) {
    std::vector<int64_t> with_paths = ids;
    std::erase_if(with_paths,
                  [&names](int64_t id) { return !HasPaths(FormatOf(names.at(id).ns.str())); });
    for (bool has_more = !ids.empty(); has_more;) {
      ASSIGN_OR_RETURN(const db::Rows rows, PossibleHits(tx_, ids, position_, terms_, with_paths));
      for (const db::Row& row : rows) {
        const SearchPosition here{row.Int("namespace_id"), row.Int("value_id")};
        ASSIGN_OR_RETURN(const std::vector<Hit> hits, HitsOf(row, names.at(here.namespace_id)));
        const bool is_begun =
            position_.namespace_id == here.namespace_id && position_.value_id == here.value_id - 1;
        position_ = {here.namespace_id, here.value_id - 1, is_begun ? position_.hits : 0};
        for (; position_.hits < hits.size(); ++position_.hits) {
          if (page_.hits_size() == page_size_) return true;
          *page_.add_hits() = hits[position_.hits];
        }
        position_ = here;
      }
      has_more = rows.size() == kRowsAtOnce;
    }
    return false;
  }

  absl::StatusOr<std::vector<Hit>> HitsOf(const db::Row& row, const ResourceName& name) {
    const Format format = FormatOf(name.ns.str());
    ASSIGN_OR_RETURN(const Entry entry, SearchedEntry(tx_, row));
    std::vector<Hit> hits = HitsIn(format, entry, terms_);
    for (Hit& hit : hits) {
      hit.set_target(name.str());
      hit.set_in_draft(row.Bool("in_draft"));
      hit.set_in_release(row.Bool("in_release"));
    }
    if (!hits.empty() && HasPaths(format) && entry.key == kContentKey &&
        row.Bool("in_draft") != row.Bool("in_release")) {
      RETURN_IF_ERROR(JoinWithOtherSide(tx_, format, row, entry, hits));
    }
    return hits;
  }

  db::Transaction& tx_;
  const SearchTerms terms_;
  const int page_size_;
  SearchPosition position_;
  v1::SearchKeysResponse page_;
};

absl::StatusOr<v1::SearchKeysResponse> SearchKeys(Read& read,
                                                  const v1::SearchKeysRequest& request) {
  ASSIGN_OR_RETURN(const Scope scope, Scope::Parse(request.scope()));
  RETURN_IF_ERROR(limits::CheckLength("the text", request.text(), limits::kKeyBytes));
  if (request.text().empty() || (request.keys_only() && request.values_only())) {
    return Error(reasons::kInvalidField, "give a text to look for, in keys, in values or in both");
  }
  const PageRequest paging(request);
  ASSIGN_OR_RETURN(const int size, paging.Size());
  ASSIGN_OR_RETURN(const std::string cursor, paging.Cursor());
  const std::vector<absl::string_view> numbers = absl::StrSplit(cursor, ' ');
  SearchPosition position;
  if (numbers.size() != 3 || !absl::SimpleAtoi(numbers[0], &position.namespace_id) ||
      !absl::SimpleAtoi(numbers[1], &position.value_id) ||
      !absl::SimpleAtoi(numbers[2], &position.hits)) {
    position = {};
  }
  ASSIGN_OR_RETURN(const Rights rights, RightsOf(read));
  RETURN_IF_ERROR(read.tx().ExecuteScript("SET LOCAL plan_cache_mode = force_custom_plan"));
  Search search(read.tx(), request, size, position);
  ASSIGN_OR_RETURN(const bool has_more, search.Fill(scope, rights));
  if (has_more) {
    search.page().set_next_page_token(
        paging.TokenFor(absl::StrCat(search.position().namespace_id, " ",
                                     search.position().value_id, " ", search.position().hits)));
  }
  return search.page();
}

}  // namespace

void AddSearchHandler(Router& router) { router.Add(SearchKeys); }

}  // namespace serin::admin
