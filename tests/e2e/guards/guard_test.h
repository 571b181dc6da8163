#pragma once

#include <string>
#include <vector>

#include "google/protobuf/util/time_util.h"

#include "serin/v1/audit.pb.h"
#include "serin/v1/freezes.pb.h"
#include "serin/v1/keys.pb.h"
#include "serin/v1/requests.pb.h"
#include "serin/v1/schemas.pb.h"
#include "serin/v1/secrets.pb.h"
#include "tests/e2e/core/cli_test.h"
#include "tests/e2e/rollouts/rollout_test.h"

namespace serin::test {

using ::testing::AllOf;
using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;
using ::testing::SizeIs;
using ::testing::UnorderedElementsAre;

// Adds the guard rails to StackTest or PrivateStackTest. Those of dev are taken down afterwards.
template <typename Base>
class WithGuards : public CommandLineTest<WithRollouts<Base>> {
 protected:
  void TearDown() override {
    if (this->MustLeaveServersRunning()) {
      RequireApprovals(0);
      LiftFreezes();
    }
    Base::TearDown();
  }

  void RequireApprovals(int count) const {
    Must(this->template Try<v1::UpdateEnvironmentRequest>(
        absl::StrCat("environment { name: 'envs/dev' required_approvals: ", count,
                     " } update_mask { paths: 'required_approvals' }")));
  }

  void Freeze(absl::Duration from_now = absl::ZeroDuration()) const {
    Must(this->template Try<v1::CreateFreezeRequest>(
        absl::StrCat("parent: 'envs/dev' freeze { reason: 'the sale' start_time ", After(from_now),
                     " end_time ", After(from_now + absl::Hours(1)), " }")));
  }

  void LiftFreezes() const {
    const auto page = Must(this->template Call<v1::ListFreezesResponse>(v1::ListFreezesRequest()));
    for (const v1::Freeze& freeze : page.freezes()) {
      Must(this->template Try<v1::DeleteFreezeRequest>("name: '" + freeze.name() + "'"));
    }
  }

  absl::Status TrySchema(const std::string& text, const std::string& ns = "application") const {
    return this->template Try<v1::SetSchemaRequest>(
        absl::StrCat("name: 'apps/$app/namespaces/", ns, "' text: '", absl::CEscape(text), "'"));
  }

  Operator User(v1::Role role, const std::string& scope = "") const {
    return this->As(this->NewUser(role, scope));
  }

  static std::string NameOf(const Operator& user) {
    return Must(user.Call<v1::Caller>(v1::GetCallerRequest())).user();
  }

  // A Timestamp in text format.
  static std::string After(absl::Duration span) {
    const auto time = google::protobuf::util::TimeUtil::MicrosecondsToTimestamp(
        absl::ToUnixMicros(absl::Now() + span));
    return "{ " + time.ShortDebugString() + " }";
  }

  // `action` is an Action's field, and `terms` are more of a CreateChangeRequestRequest's.
  static absl::StatusOr<v1::ChangeRequest> TryOpen(const Operator& requester,
                                                   const std::string& action = kPublish,
                                                   const std::string& terms = "") {
    return requester.Call<v1::ChangeRequest, v1::CreateChangeRequestRequest>(
        absl::StrCat("parent: 'apps/$app' reason: 'why' action { ", action, " } ", terms));
  }

  v1::ChangeRequest Open(const std::string& action = kPublish,
                         const std::string& terms = "") const {
    return Must(TryOpen(*this, action, terms));
  }

  template <typename Verb>
  static absl::StatusOr<v1::ChangeRequest> ActOn(const v1::ChangeRequest& request,
                                                 const Operator& user) {
    return user.Call<v1::ChangeRequest, Verb>("name: '" + request.name() + "'");
  }

  // By a new releaser.
  v1::ChangeRequest Approve(const v1::ChangeRequest& request) const {
    return Must(ActOn<v1::ApproveChangeRequestRequest>(request, User(v1::ROLE_RELEASER)));
  }

  v1::ChangeRequest Reread(const v1::ChangeRequest& request) const {
    return Must(ActOn<v1::GetChangeRequestRequest>(request, *this));
  }

  // Waits through an outage of the admin service.
  v1::ChangeRequest AwaitState(const v1::ChangeRequest& request,
                               v1::ChangeRequest::State state) const {
    absl::StatusOr<v1::ChangeRequest> now;
    WaitUntil("the request is " + v1::ChangeRequest::State_Name(state), [&] {
      now = ActOn<v1::GetChangeRequestRequest>(request, *this);
      return now.ok() && now->state() == state;
    });
    return Must(now);
  }

  // Of this test's app, newest first.
  std::vector<v1::AuditEvent> Audited(const std::string& filter = "") const {
    const auto page =
        Must(this->template Call<v1::ListAuditEventsResponse, v1::ListAuditEventsRequest>(
            "resource: 'apps/$app' page_size: 1000 " + filter));
    return {page.events().begin(), page.events().end()};
  }

  static constexpr const char* kPublish = "publish { name: '$ns' }";
};

using GuardTest = WithGuards<StackTest>;

}  // namespace serin::test
