#include "admin-service/registry/effects.h"

#include <algorithm>

#include "absl/strings/str_cat.h"

namespace serin::admin {
namespace {

// Text format, unlike the others, puts a map's keys in order.
std::string SettingsOf(const v1::Service& service) {
  v1::Service settings;
  *settings.mutable_metadata() = service.metadata();
  settings.set_protect_threshold(service.protect_threshold());
  settings.set_selector(service.selector());
  if (service.has_split()) *settings.mutable_split() = service.split();
  return settings.Utf8DebugString();
}

std::string LabelsOf(const v1::Instance& instance) {
  v1::Instance::Overlay labels;
  *labels.mutable_metadata() = instance.overlay().metadata();
  return labels.Utf8DebugString();
}

// Whether the instance ends up with no more traffic than it had, or than it registered for. Labels
// decide splits and selectors, so they must stay.
bool IsDrainOrReturn(const v1::Instance& before, const v1::Instance& after) {
  const v1::Instance::Registration& own = after.registration();
  return LabelsOf(before) == LabelsOf(after) &&
         after.weight() <= std::max(before.weight(), own.has_weight() ? own.weight() : 1) &&
         (!after.enabled() || before.enabled() || !own.has_enabled() || own.enabled());
}

}  // namespace

void DeclareChange(Write& write, const StoredService& service, absl::string_view what,
                   std::string detail) {
  write.Affects({.kind = Effect::Kind::kRegistry,
                 .target = {.app = Id(service.service.app()), .env = service.name.env},
                 .summary = absl::StrCat(what, " service ", service.name.target()),
                 .detail = std::move(detail),
                 .subjects = {service.name}});
}

void DeclareSettings(Write& write, const StoredService* before, const StoredService& after) {
  const std::string had = before == nullptr ? "" : SettingsOf(before->service);
  const std::string has = SettingsOf(after.service);
  const bool changes_hands = before != nullptr && before->scope() != after.scope();
  if (changes_hands) {
    // The app's keys decide who may register.
    DeclareChange(write, *before, "give away");
    DeclareChange(write, after, "take over");
  }
  if (had != has) {
    DeclareChange(write, after, "change", absl::StrCat("# Now\n", had, "# Then\n", has));
  } else if (!changes_hands) {
    write.Exempt(Exemption::kUnseen, after.name);
  }
}

void DeclareEdit(Write& write, const StoredService& service, const InstanceRecords& before,
                 const InstanceRecords& after, absl::string_view which,
                 const v1::OverlayEdit& edit) {
  const bool only_drains = std::ranges::all_of(before, [&](const auto& keyed) {
    const InstanceRecord& record = keyed.second;
    return !record.instance ||
           IsDrainOrReturn(record.Show(service.name), after.at(keyed.first).Show(service.name));
  });
  if (only_drains) {
    write.Exempt(Exemption::kDrain, service.name);
  } else {
    DeclareChange(write, service, absl::StrCat("change ", which, " of"), edit.Utf8DebugString());
  }
}

}  // namespace serin::admin
