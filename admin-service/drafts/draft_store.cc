#include "admin-service/drafts/draft_store.h"

#include <algorithm>

#include "absl/container/flat_hash_map.h"

#include "admin-service/drafts/value_store.h"
#include "common/changelog/release_reader.h"
#include "common/status/macros.h"

namespace serin::admin {
namespace {

absl::Status PutItems(Write& write, const Namespace& ns, const std::vector<const Item*>& items) {
  if (items.empty()) return absl::OkStatus();
  std::vector<absl::string_view> keys;
  std::vector<int64_t> value_ids;
  std::vector<absl::string_view> comments;
  std::vector<absl::string_view> preambles;
  std::vector<int64_t> places;
  for (const Item* item : items) {
    keys.emplace_back(item->entry.key);
    value_ids.push_back(item->entry.id);
    comments.emplace_back(item->comment);
    preambles.emplace_back(item->preamble);
    places.push_back(item->place);
  }
  constexpr absl::string_view kSql = R"sql(
    INSERT INTO draft_items (namespace_id, key, value_id, comment, preamble, place)
    SELECT $1, * FROM unnest($2::text[], $3::bigint[], $4::text[], $5::text[], $6::bigint[])
    ON CONFLICT (namespace_id, key) DO UPDATE SET value_id = excluded.value_id,
      comment = excluded.comment, preamble = excluded.preamble, place = excluded.place)sql";
  return write.tx().Execute(kSql, {ns.id, keys, value_ids, comments, preambles, places});
}

// The rows that take one draft to another.
struct RowChanges {
  std::vector<Entry*> new_values;
  std::vector<const Item*> changed_items;
  std::vector<absl::string_view> removed_keys;
};

RowChanges PlanRows(const Namespace& ns, const Draft& before, Draft& after) {
  absl::flat_hash_map<absl::string_view, const Item*> unmatched;
  for (const Item& item : before.items) unmatched[item.entry.key] = &item;

  RowChanges rows;
  int64_t last_place = 0;
  for (Item& item : after.items) {
    const auto match = unmatched.extract(item.entry.key);
    const Item* old = match.empty() ? nullptr : match.mapped();
    const bool same_value = old != nullptr && SameValue(&old->entry, &item.entry);
    if (same_value) {
      item.entry.id = old->entry.id;
      item.entry.base_release = old->entry.base_release;
      item.entry.secret = old->entry.secret;
    } else if (item.entry.id == 0) {
      if (ns.parent != nullptr) {
        item.entry.base_release =
            old != nullptr ? old->entry.base_release : ns.parent->current_release;
      }
      rows.new_values.push_back(&item.entry);
    }
    last_place = item.place = std::max(last_place + 1, old != nullptr ? old->place : 0);
    if (!same_value || item.place != old->place || item.comment != old->comment ||
        item.preamble != old->preamble) {
      rows.changed_items.push_back(&item);
    }
  }
  for (const auto& [key, item] : unmatched) rows.removed_keys.push_back(key);
  return rows;
}

}  // namespace

absl::StatusOr<Draft> LoadDraft(db::Transaction& tx, const Namespace& ns) {
  // The LIMIT keeps the planner to the index, and the rows are sorted here, in memory.
  constexpr absl::string_view kItems = R"sql(
    SELECT i.key, i.value_id, i.comment, i.preamble, i.place, v.value, v.seal_key, v.base_release
    FROM draft_items i, LATERAL (SELECT * FROM config_values WHERE id = i.value_id LIMIT 1) v
    WHERE i.namespace_id = $1)sql";
  ASSIGN_OR_RETURN(const db::Rows rows, tx.Query(kItems, {ns.id}));
  ASSIGN_OR_RETURN(const db::Rows own,
                   tx.Query("SELECT draft_trailer FROM namespaces WHERE id = $1", {ns.id}));
  Draft draft{.trailer = own.at(0).Text("draft_trailer")};
  for (const db::Row& row : rows) {
    ASSIGN_OR_RETURN(Entry entry, changelog::EntryIn(row));
    draft.items.push_back(
        {std::move(entry), row.Text("comment"), row.Text("preamble"), row.Int("place")});
  }
  std::ranges::sort(draft.items, {}, &Item::place);
  return draft;
}

absl::Status SaveDraft(Write& write, Namespace& ns, const Draft& before, Draft& after) {
  const RowChanges rows = PlanRows(ns, before, after);
  if (rows.changed_items.empty() && rows.removed_keys.empty() && before.trailer == after.trailer) {
    return absl::OkStatus();
  }
  RETURN_IF_ERROR(InsertValues(write, ns, rows.new_values));
  RETURN_IF_ERROR(PutItems(write, ns, rows.changed_items));
  constexpr absl::string_view kSql = R"sql(
    WITH removed AS (DELETE FROM draft_items WHERE namespace_id = $1 AND key = ANY($2))
    UPDATE namespaces SET draft_trailer = $3, draft_etag = new_etag()
    WHERE id = $1 RETURNING draft_etag)sql";
  ASSIGN_OR_RETURN(const db::Rows updated,
                   write.tx().Query(kSql, {ns.id, rows.removed_keys, after.trailer}));
  ns.draft_etag = updated.at(0).Text("draft_etag");
  return absl::OkStatus();
}

absl::StatusOr<Content> LoadReleased(db::Transaction& tx, const Namespace& ns) {
  return changelog::ReadContent(tx, ns.current_release_uid);
}

absl::StatusOr<Content> LoadInherited(db::Transaction& tx, const Namespace& ns) {
  if (ns.parent == nullptr) return Content();
  return LoadReleased(tx, *ns.parent);
}

}  // namespace serin::admin
