// An export has no access keys, so it cannot say which apps need none.

#include "tests/e2e/apollo/apollo_test.h"
#include "tests/e2e/apollo/zip_file.h"

namespace serin::test {
namespace {

using ClosedExportTest = WithOpenApi<PrivateStackTest>;

TEST_F(ClosedExportTest, NoAppIsOpenedAndTheCommandSaysSo) {
  WriteZip(scratch() / "export.zip",
           {{ForThisApp("ada/shop/PRO/shop+default+application.properties"),
             R"([{"key": "pool", "value": "8"}])"}});
  EXPECT_THAT(Notes("serin migrate apollo export.zip --dry-run"), Not(HasSubstr("is closed")));

  Out("serin env create shop-closed");
  EXPECT_THAT(Notes("serin migrate apollo export.zip --env PRO=shop-closed --publish"),
              HasSubstr("shop-closed is closed, and an export does not say which apps need"));
  const auto access = Must(Call<v1::ListAppAccessResponse, v1::ListAppAccessRequest>(
      ForThisApp("parent: 'apps/shop/envs/shop-closed'")));
  ASSERT_EQ(access.apps_size(), 1);
  EXPECT_FALSE(access.apps(0).open());
}

}  // namespace
}  // namespace serin::test
