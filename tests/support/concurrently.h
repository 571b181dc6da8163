#pragma once

#include <future>
#include <latch>
#include <type_traits>
#include <vector>

namespace serin::test {

// Calls work(0) to work(count - 1), each on a thread of its own and all at the same moment.
// Returns their results in that order, or throws what one of them threw.
template <typename Work>
auto Concurrently(int count, const Work& work) {
  using Result = std::invoke_result_t<Work, int>;
  std::latch start(count);
  std::vector<std::future<Result>> calls;
  calls.reserve(count);
  for (int i = 0; i < count; ++i) {
    calls.push_back(std::async(std::launch::async, [&, i] {
      start.arrive_and_wait();
      return work(i);
    }));
  }
  std::vector<Result> results;
  results.reserve(count);
  for (std::future<Result>& call : calls) results.push_back(call.get());
  return results;
}

}  // namespace serin::test
