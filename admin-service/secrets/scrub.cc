#include "admin-service/secrets/scrub.h"

#include <array>
#include <cstring>
#include <memory>
#include <vector>

#include "admin-service/fleet/rejection_reasons.h"
#include "common/base/macros.h"
#include "common/model/api/methods.h"
#include "serin/internal/v1/config.pb.h"
#include "serin/internal/v1/rollouts.pb.h"
#include "serin/internal/v1/workloads.pb.h"

namespace serin::admin {
namespace {

std::string Scrubbed(const std::string& field, const std::string& text,
                     const secrets::Masker& masker) {
  if (field == "reason") return masker.Mask(text);
  const size_t lead = field == "message" ? text.find(kBeforeQuotedReason) : std::string::npos;
  if (lead == std::string::npos) return text;
  const size_t start = lead + std::strlen(kBeforeQuotedReason);
  return text.substr(0, start) + masker.Mask(text.substr(start));
}

// Returns whether it changed anything.
// NOLINTNEXTLINE(misc-no-recursion): as deep as our own message types.
bool Scrub(rpc::Message& message, const secrets::Masker& masker) {
  const google::protobuf::Reflection& reflection = *message.GetReflection();
  std::vector<const google::protobuf::FieldDescriptor*> fields;
  reflection.ListFields(message, &fields);
  bool changed = false;
  for (const auto* field : fields) {
    if (field->message_type() != nullptr && field->is_repeated()) {
      for (int i = 0; i < reflection.FieldSize(message, field); ++i) {
        changed |= Scrub(*reflection.MutableRepeatedMessage(&message, field, i), masker);
      }
    } else if (field->message_type() != nullptr) {
      changed |= Scrub(*reflection.MutableMessage(&message, field), masker);
    } else if (field->type() == google::protobuf::FieldDescriptor::TYPE_STRING &&
               !field->is_repeated()) {
      const std::string text = reflection.GetString(message, field);
      const std::string scrubbed = Scrubbed(field->name(), text, masker);
      changed |= scrubbed != text;
      reflection.SetString(&message, field, scrubbed);
    }
  }
  return changed;
}

struct MessageColumn {
  const char* table;
  const char* column;
  const google::protobuf::Descriptor* type;
  // $1 is the environment's id, $2 the app's, and $3 the namespace's key.
  const char* condition;
};

absl::Status ScrubColumn(db::Transaction& tx, const MessageColumn& where, const Namespace& ns,
                         const secrets::Masker& masker) {
  const std::string select =
      absl::StrCat("SELECT t.ctid, t.", where.column, " FROM ", where.table,
                   " t, (SELECT $1::bigint, $2::bigint, $3::text) used WHERE ", where.condition,
                   " FOR NO KEY UPDATE OF t");
  const std::string update =
      absl::StrCat("UPDATE ", where.table, " SET ", where.column, " = $2 WHERE ctid = $1::tid");
  ASSIGN_OR_RETURN(const db::Rows rows,
                   tx.Query(select, {ns.environment_id, ns.app_id, ns.name.ns.key()}));
  for (const db::Row& row : rows) {
    const std::unique_ptr<rpc::Message> record = rpc::NewMessage(*where.type);
    if (!record->ParseFromString(row.Bytes(where.column)) || !Scrub(*record, masker)) continue;
    RETURN_IF_ERROR(tx.Execute(update, {row.Text("ctid"), db::Bytes{record->SerializeAsString()}}));
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status ScrubReasons(Write& write, const Namespace& ns, const secrets::Masker& masker) {
  const std::array<MessageColumn, 4> columns{{
      {"rollouts", "state", internal::v1::StoredRollout::descriptor(),
       "environment_id = $1 AND app_id = $2"},
      {"rollout_events", "event", v1::RolloutEvent::descriptor(),
       "rollout_id IN (SELECT id FROM rollouts WHERE environment_id = $1 AND app_id = $2)"},
      {"workloads", "sight", internal::v1::WorkloadStatus::descriptor(),
       "binding_id IN (SELECT id FROM bindings WHERE environment_id = $1 AND app_id = $2)"},
      {"client_sessions", "session", internal::v1::ClientSession::descriptor(),
       "environment_id = $1 AND $3 = ANY(namespaces) AND poll_key IS NULL AND"
       " (app_key = (SELECT name_key FROM apps WHERE id = $2) OR"
       " EXISTS (SELECT FROM namespace_definitions WHERE name_key = $3 AND is_public))"},
  }};
  for (const MessageColumn& where : columns) {
    RETURN_IF_ERROR(ScrubColumn(write.tx(), where, ns, masker));
  }
  return absl::OkStatus();
}

}  // namespace serin::admin
