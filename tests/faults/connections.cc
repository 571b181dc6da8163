#include "tests/faults/connections.h"

#include <arpa/inet.h>

#include <array>
#include <filesystem>
#include <fstream>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"

namespace serin::faults {
namespace {

// From the kernel's "0100007F:1F90", in which each eight digits are a word in the machine's order.
std::string AddressIn(const std::string& hex) {
  const size_t colon = hex.find(':');
  std::array<uint32_t, 4> words{};
  for (size_t i = 0; i < colon / 8; ++i)
    words.at(i) = std::stoul(hex.substr(i * 8, 8), nullptr, 16);
  std::array<char, INET6_ADDRSTRLEN> text{};
  inet_ntop(colon == 8 ? AF_INET : AF_INET6, words.data(), text.data(), text.size());
  return absl::StrCat(absl::StripPrefix(text.data(), "::ffff:"), ":",
                      std::stoi(hex.substr(colon + 1), nullptr, 16));
}

}  // namespace

std::set<std::string> PeersOf(pid_t process, const std::set<std::string>& its_own) {
  const std::filesystem::path facts = absl::StrCat("/proc/", process);
  std::set<std::string> descriptors;
  std::error_code closed_meanwhile;
  for (const auto& entry : std::filesystem::directory_iterator(facts / "fd", closed_meanwhile)) {
    descriptors.insert(std::filesystem::read_symlink(entry, closed_meanwhile));
  }
  std::set<std::string> peers;
  for (const char* table : {"net/tcp", "net/tcp6"}) {
    std::ifstream lines(facts / table);
    for (std::string line; std::getline(lines, line);) {
      const std::vector<absl::string_view> fields = absl::StrSplit(line, ' ', absl::SkipEmpty());
      if (!descriptors.contains(absl::StrCat("socket:[", fields.at(9), "]"))) continue;
      if (!its_own.contains(AddressIn(std::string(fields[1]))))
        peers.insert(AddressIn(std::string(fields[2])));
    }
  }
  return peers;
}

}  // namespace serin::faults
