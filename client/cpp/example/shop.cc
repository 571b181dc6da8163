#include <serin/sdk/client.h>

#include <iostream>
#include <semaphore>

namespace sdk = serin::sdk;

std::optional<std::string> CheckPool(const sdk::Snapshot& next) {
  if (next.GetInt("pool", 0) < 1) return "pool must be a number from 1";
  return std::nullopt;
}

// Prints the pool's size, and ends once it has changed.
int main() {
  // SERIN_APP and SERIN_CONFIG say what to read, and from where.
  sdk::Client config({.validator = CheckPool});

  std::counting_semaphore changed(0);
  const sdk::Subscription subscription = config.OnKey("pool", [&](const sdk::ChangeEvent& event) {
    std::cout << "pool is now " << event.after.GetInt("pool", 8) << std::endl;
    changed.release();
  });

  std::cout << "pool is " << config.GetInt("pool", 8) << std::endl;
  changed.acquire();
}
