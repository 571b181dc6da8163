#pragma once

#include <map>
#include <random>
#include <string>
#include <vector>

namespace serin::test {

// A random YAML file, with what is in it and where. It shares no code with Serin's reader.
struct GeneratedYaml {
  struct Value {
    // Without its profile.
    std::string key;
    std::string path;
    size_t begin = 0;
    size_t end = 0;
    // Whether an alias has this text too.
    bool is_shared = false;
    // Whether it is in a mapping that has other keys.
    bool can_be_removed = false;
  };

  static GeneratedYaml Make(std::mt19937& random);

  std::string text;
  std::map<std::string, std::string> keys;
  // The scalars that are written out, and not reached through an alias.
  std::vector<Value> values;
};

// Half of them need quotes.
std::string RandomText(std::mt19937& random);

}  // namespace serin::test
