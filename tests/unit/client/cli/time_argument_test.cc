#include "client/cli/input/time_argument.h"

#include "tests/support/status_matchers.h"

namespace serin::test {
namespace {

using cli::ParseTimeArgument;
using cli::Tense;

const absl::Time kTwoOClock = absl::FromCivil(absl::CivilHour(2027, 1, 5, 2), absl::UTCTimeZone());

TEST(CliTimeArgumentTest, ATimeIsTheSameHoweverItIsWritten) {
  for (const char* text : {"2027-01-05T02:00Z", "2027-01-05t02:00:00.0z", " 2027-01-05 02:00 UTC ",
                           "2027-01-05T03:00+01:00", "2027-01-04 21:00:00 -0500"}) {
    EXPECT_EQ(Must(ParseTimeArgument(text, Tense::kFuture, absl::UnixEpoch())), kTwoOClock) << text;
  }
}

TEST(CliTimeArgumentTest, ADurationCountsFromNow) {
  EXPECT_EQ(Must(ParseTimeArgument("90m", Tense::kFuture, kTwoOClock)),
            kTwoOClock + absl::Minutes(90));
  EXPECT_EQ(Must(ParseTimeArgument("2d", Tense::kPast, kTwoOClock)), kTwoOClock - absl::Hours(48));
}

TEST(CliTimeArgumentTest, WhatIsAmbiguousIsRefused) {
  for (const char* text : {"2027-01-05T02:00", "2027-01-05"}) {
    EXPECT_THAT(ParseTimeArgument(text, Tense::kFuture, kTwoOClock),
                FailsWith(reasons::kInvalidField, "time zone"))
        << text;
  }
  for (const char* text :
       {"", "never", "tomorrow", "infinite-future", "2027-02-30T02:00Z", "05/01/2027"}) {
    EXPECT_THAT(ParseTimeArgument(text, Tense::kFuture, kTwoOClock),
                FailsWith(reasons::kInvalidField, "is not a time"))
        << text;
  }
}

}  // namespace
}  // namespace serin::test
