#include <filesystem>

#include "gtest/gtest.h"

#include "common/base/files.h"
#include "tests/fuzz/targets.h"

namespace serin::fuzz {
namespace {

TEST(FuzzCorpusTest, NoKeptInputBreaksAPromise) {
  for (const auto& [name, target] : Targets()) {
    int inputs = 0;
    for (const auto& file :
         std::filesystem::directory_iterator(SERIN_SOURCE_DIR "/tests/fuzz/corpus/" + name)) {
      EXPECT_NO_THROW(target(files::ReadFile(file.path()).value())) << file.path();
      ++inputs;
    }
    EXPECT_GT(inputs, 0) << name;
  }
}

}  // namespace
}  // namespace serin::fuzz
