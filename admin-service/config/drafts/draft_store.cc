#include "admin-service/config/drafts/draft_store.h"

#include <algorithm>

#include "absl/container/flat_hash_map.h"

#include "admin-service/config/drafts/value_store.h"
#include "admin-service/core/conventions.h"
#include "common/base/macros.h"
#include "common/changelog/release_reader.h"
#include "common/model/files/file_keys.h"

namespace serin::admin {
namespace {

absl::Status PutItems(Write& write, const Namespace& ns, const std::vector<const Item*>& items) {
  if (items.empty()) return absl::OkStatus();
  std::vector<absl::string_view> keys;
  std::vector<int64_t> value_ids;
  std::vector<absl::string_view> comments;
  std::vector<absl::string_view> preambles;
  std::vector<int64_t> places;
  std::vector<int> types;
  for (const Item* item : items) {
    keys.emplace_back(item->entry.key);
    value_ids.push_back(item->entry.id);
    comments.emplace_back(item->comment);
    preambles.emplace_back(item->preamble);
    places.push_back(item->place);
    types.push_back(item->type);
  }
  constexpr absl::string_view kSql = R"sql(
    INSERT INTO draft_items AS old (namespace_id, creator, updater, key, value_id, comment, preamble,
                                    place, type)
    SELECT $1, $2, $2, *
    FROM unnest($3::text[], $4::bigint[], $5::text[], $6::text[], $7::bigint[], $8::smallint[])
    ON CONFLICT (namespace_id, key) DO UPDATE SET value_id = excluded.value_id,
      comment = excluded.comment, preamble = excluded.preamble, place = excluded.place,
      type = excluded.type,
      -- A key that has only moved was not changed by whoever moved it.
      (updater, update_time) = (
        SELECT CASE WHEN moved THEN old.updater ELSE $2 END,
          CASE WHEN moved THEN old.update_time ELSE now() END
        FROM (SELECT (old.value_id, old.comment, old.type) =
                     (excluded.value_id, excluded.comment, excluded.type)) AS item (moved)))sql";
  return write.tx().Execute(
      kSql, {ns.id, write.actor().credited(), keys, value_ids, comments, preambles, places, types});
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
    } else if (item.entry.id <= 0) {
      int64_t& base = item.entry.base_release;
      if (ns.parent == nullptr) {
        base = 0;
      } else if (old != nullptr) {
        base = old->entry.base_release;
      } else if (base == 0) {
        base = ns.parent->current_release;
      }
      rows.new_values.push_back(&item.entry);
    }
    last_place = item.place = std::max(last_place + 1, old != nullptr ? old->place : 0);
    if (!same_value || item.place != old->place || item.comment != old->comment ||
        item.preamble != old->preamble || item.type != old->type) {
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
    SELECT i.key, i.value_id, i.comment, i.preamble, i.place, i.type, v.value, v.seal_key,
           v.secret_paths,
      v.base_release
    FROM draft_items i, LATERAL (SELECT * FROM config_values WHERE id = i.value_id LIMIT 1) v
    WHERE i.namespace_id = $1)sql";
  ASSIGN_OR_RETURN(const db::Rows rows, tx.Query(kItems, {ns.id}));
  ASSIGN_OR_RETURN(const db::Rows own,
                   tx.Query("SELECT draft_trailer FROM namespaces WHERE id = $1", {ns.id}));
  Draft draft{.trailer = own.at(0).Text("draft_trailer")};
  draft.items.reserve(rows.size());
  // Rows are cheaper to move than items.
  std::vector<std::pair<int64_t, const db::Row*>> in_order;
  in_order.reserve(rows.size());
  for (const db::Row& row : rows) in_order.emplace_back(row.Int("place"), &row);
  std::ranges::sort(in_order);
  for (const auto& [place, row] : in_order) {
    ASSIGN_OR_RETURN(Entry entry, changelog::EntryIn(*row));
    draft.items.push_back({std::move(entry), row->Text("comment"), row->Text("preamble"),
                           static_cast<v1::ValueType>(row->Int("type")), place});
  }
  return draft;
}

absl::Status AddAuthors(db::Transaction& tx, const Namespace& ns, v1::Draft& draft) {
  constexpr absl::string_view kSql = R"sql(
    SELECT key, creator, create_time, updater, update_time FROM draft_items
    WHERE namespace_id = $1 ORDER BY update_time)sql";
  ASSIGN_OR_RETURN(const db::Rows rows, tx.Query(kSql, {ns.id}));
  absl::flat_hash_map<std::string, const db::Row*> by_key;
  for (const db::Row& row : rows) by_key[row.Text("key")] = &row;
  // A file that is made of keys changed when the last of them did.
  if (!rows.empty()) by_key.try_emplace(kContentKey, &rows.back());
  for (v1::Item& item : *draft.mutable_items()) {
    const auto found = by_key.find(item.key());
    if (found == by_key.end()) continue;
    const db::Row& row = *found->second;
    item.set_creator(UserNamed(row.Text("creator")));
    *item.mutable_create_time() = ToTimestamp(row.Time("create_time"));
    item.set_updater(UserNamed(row.Text("updater")));
    *item.mutable_update_time() = ToTimestamp(row.Time("update_time"));
  }
  return absl::OkStatus();
}

absl::Status SaveDraft(Write& write, Namespace& ns, const Draft& before, Draft& after) {
  const RowChanges rows = PlanRows(ns, before, after);
  if (rows.changed_items.empty() && rows.removed_keys.empty() && before.trailer == after.trailer) {
    return absl::OkStatus();
  }
  RETURN_IF_ERROR(InsertValues(write, ns, rows.new_values));
  RETURN_IF_ERROR(PutItems(write, ns, rows.changed_items));
  constexpr absl::string_view kSql = R"sql(
    WITH removed AS (DELETE FROM draft_items WHERE namespace_id = $1 AND key = ANY((SELECT $2::text[])::text[]))
    UPDATE namespaces SET draft_trailer = $3, draft_etag = new_etag()
    WHERE id = $1 RETURNING draft_etag)sql";
  ASSIGN_OR_RETURN(const db::Rows updated,
                   write.tx().Query(kSql, {ns.id, rows.removed_keys, after.trailer}));
  ns.draft_etag = updated.at(0).Text("draft_etag");
  return absl::OkStatus();
}

bool HoldsWholeFile(const Namespace& ns, const EntryRefs& entries) {
  return HasPaths(ns.format()) && (ns.parent != nullptr || ns.is_override()) &&
         WholeFileIn(entries) != nullptr;
}

absl::StatusOr<Content> LoadReleased(db::Transaction& tx, const Namespace& ns) {
  return changelog::ReadContent(tx, ns.current_release_uid);
}

absl::StatusOr<Content> LoadInherited(db::Transaction& tx, const Namespace& ns) {
  if (ns.parent == nullptr) return Content();
  return LoadReleased(tx, *ns.parent);
}

}  // namespace serin::admin
