#include <algorithm>
#include <map>
#include <optional>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"

#include "admin-service/config/catalog/namespaces.h"
#include "admin-service/config/drafts/hidden_values.h"
#include "admin-service/config/search/handlers.h"
#include "admin-service/core/paging.h"
#include "admin-service/identity/caller_rights.h"
#include "common/base/error.h"
#include "common/base/quote.h"
#include "common/model/format.h"
#include "common/model/limits.h"
#include "serin/v1/search.pb.h"

namespace serin::admin {
namespace {

using Hit = v1::SearchKeysResponse::Hit;

constexpr size_t kNamespacesPerQuery = 200;

// Where a search has got to. Hits are in the order of both.
struct SearchPosition {
  int64_t namespace_id = 0;
  int64_t value_id = 0;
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
// too little, and HitIn decides.
absl::StatusOr<db::Rows> PossibleHits(db::Transaction& tx, const std::vector<int64_t>& ids,
                                      const SearchPosition& after, const std::string& needle,
                                      const v1::SearchKeysRequest& request) {
  constexpr absl::string_view kSql = R"sql(
    SELECT used.*, v.key, v.seal_key IS NOT NULL AS secret,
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
         AND strpos(lower(encode(v.value, 'escape') COLLATE "C"), encode($4, 'escape')) > 0)
    ORDER BY 1, 2 LIMIT $7)sql";
  return tx.Query(kSql, {ids, after.namespace_id, after.value_id, db::Bytes{needle},
                         !request.values_only(), !request.keys_only(), kRowsAtOnce});
}

std::optional<Hit> HitIn(const db::Row& row, const ResourceName& name, const std::string& needle,
                         const v1::SearchKeysRequest& request) {
  const bool is_file = FormatOf(name.ns.str()) != Format::kProperties;
  const std::string value = row.Bytes("value");
  const size_t found =
      request.keys_only() ? std::string::npos : absl::AsciiStrToLower(value).find(needle);
  // A file's one key is no name that anybody gave it.
  const bool key_has_it = !request.values_only() && !is_file &&
                          absl::StrContains(absl::AsciiStrToLower(row.Text("key")), needle);
  if (found == std::string::npos && !key_has_it) return std::nullopt;

  Hit hit;
  hit.set_target(name.str());
  hit.set_key(row.Text("key"));
  hit.set_in_draft(row.Bool("in_draft"));
  hit.set_in_release(row.Bool("in_release"));
  hit.set_secret(row.Bool("secret"));
  absl::string_view excerpt = value;
  if (is_file) {
    const absl::string_view before = excerpt.substr(0, found);
    hit.set_line(1 + static_cast<int>(std::ranges::count(before, '\n')));
    excerpt.remove_prefix(before.rfind('\n') + 1);
    excerpt = absl::StripAsciiWhitespace(excerpt.substr(0, excerpt.find('\n')));
  }
  hit.set_value(hit.secret() ? kHiddenValue : Shorten(excerpt, kExcerptBytes));
  return hit;
}

class Search {
 public:
  Search(db::Transaction& tx, const v1::SearchKeysRequest& request, int page_size,
         SearchPosition position)
      : tx_(tx),
        request_(request),
        needle_(absl::AsciiStrToLower(request.text())),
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
    for (bool has_more = !ids.empty(); has_more;) {
      ASSIGN_OR_RETURN(const db::Rows rows, PossibleHits(tx_, ids, position_, needle_, request_));
      for (const db::Row& row : rows) {
        const SearchPosition here{row.Int("namespace_id"), row.Int("value_id")};
        if (const auto hit = HitIn(row, names.at(here.namespace_id), needle_, request_)) {
          if (page_.hits_size() == page_size_) return true;
          *page_.add_hits() = *hit;
        }
        position_ = here;
      }
      has_more = rows.size() == kRowsAtOnce;
    }
    return false;
  }

  db::Transaction& tx_;
  const v1::SearchKeysRequest& request_;
  const std::string needle_;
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
  const std::pair<absl::string_view, absl::string_view> numbers = absl::StrSplit(cursor, ' ');
  SearchPosition position;
  if (!absl::SimpleAtoi(numbers.first, &position.namespace_id) ||
      !absl::SimpleAtoi(numbers.second, &position.value_id)) {
    position = {};
  }
  ASSIGN_OR_RETURN(const Rights rights, RightsOf(read));
  RETURN_IF_ERROR(read.tx().ExecuteScript("SET LOCAL plan_cache_mode = force_custom_plan"));
  Search search(read.tx(), request, size, position);
  ASSIGN_OR_RETURN(const bool has_more, search.Fill(scope, rights));
  if (has_more) {
    search.page().set_next_page_token(paging.TokenFor(
        absl::StrCat(search.position().namespace_id, " ", search.position().value_id)));
  }
  return search.page();
}

}  // namespace

void AddSearchHandler(Router& router) { router.Add(SearchKeys); }

}  // namespace serin::admin
