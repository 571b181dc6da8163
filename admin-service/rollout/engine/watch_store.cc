#include "admin-service/rollout/engine/watch_store.h"

#include "google/protobuf/io/coded_stream.h"
#include "google/protobuf/io/zero_copy_stream_impl_lite.h"

#include "common/base/macros.h"

namespace serin::admin {
namespace {

// A map's order otherwise differs from one copy to the next.
std::string InFixedOrder(const internal::v1::WatchMemory& memory) {
  std::string bytes;
  google::protobuf::io::StringOutputStream stream(&bytes);
  google::protobuf::io::CodedOutputStream coded(&stream);
  coded.SetSerializationDeterministic(true);
  memory.SerializeToCodedStream(&coded);
  coded.Trim();
  return bytes;
}

}  // namespace

absl::StatusOr<StoredWatch> StoredWatch::Load(db::Transaction& tx, int64_t rollout_id) {
  ASSIGN_OR_RETURN(
      const db::Rows rows,
      tx.Query("SELECT memory FROM rollout_watches WHERE rollout_id = $1", {rollout_id}));
  StoredWatch watch;
  watch.rollout_id_ = rollout_id;
  if (rows.empty()) return watch;
  watch.stored_ = rows.front().Bytes("memory");
  if (!watch.memory_.ParseFromString(watch.stored_)) return absl::DataLossError("damaged state");
  return watch;
}

absl::Status StoredWatch::Save(db::Transaction& tx) const {
  constexpr absl::string_view kSql =
      "INSERT INTO rollout_watches VALUES ($1, $2) ON CONFLICT (rollout_id) DO UPDATE SET memory = "
      "$2";
  const std::string bytes = InFixedOrder(memory_);
  return bytes == stored_ ? absl::OkStatus() : tx.Execute(kSql, {rollout_id_, db::Bytes{bytes}});
}

}  // namespace serin::admin
