#include "tests/bench/rig/store.h"

#include <algorithm>

#include "common/base/crypto.h"

namespace serin::test {

std::string FreshValue() { return crypto::RandomHex(26); }

Watchers::Watchers(const Store& store, size_t streams, size_t connections)
    : store_(store),
      streams_(streams),
      bytes_before_(store.serving().ResidentBytes()),
      writer_(store.writers_address(), 1),
      crowd_(store.address(), connections) {
  // A few at a time, so that their first answers are not all in memory at once.
  constexpr size_t kAtOnce = 100;
  for (size_t first = 0; first < streams; first += kAtOnce) {
    const size_t count = std::min(kAtOnce, streams - first);
    for (size_t index = first; index < first + count; ++index) crowd_.Start(store.Watch(index));
    crowd_.Await(count, "");
  }
  Figure warm_up;
  TimeWrite(warm_up);
  memory_.Add((store.serving().ResidentBytes() - bytes_before_) / static_cast<double>(streams));
}

void Watchers::TimeWrite(Figure& figure) {
  const std::string value = FreshValue();
  const GrpcCall write = store_.PrepareWrite(value);
  figure.Cost(store_.all(), [&] {
    figure.Time([&] {
      writer_.Start(write);
      crowd_.Await(streams_, value);
    });
    writer_.Await(1, "");
    if (streams_ > 1) crowd_.Settle();
    return static_cast<double>(streams_);
  });
}

}  // namespace serin::test
