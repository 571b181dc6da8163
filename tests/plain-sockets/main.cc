// serin-plain-sockets PORT COUNT: accepts COUNT connections and then one more. Whatever that last
// one sends is written to each of the others.

#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <iostream>
#include <string>
#include <vector>

#include "tests/support/sockets.h"

int main(int count, char** arguments) {
  if (count != 3) return 2;
  const serin::files::Descriptor listener = serin::test::ListenOnLoopback(std::stoi(arguments[1]));
  std::cout << "listening\n" << std::flush;
  std::vector<int> clients(std::stoi(arguments[2]));
  for (int& client : clients) client = accept4(listener.get(), nullptr, nullptr, SOCK_CLOEXEC);
  const int source = accept4(listener.get(), nullptr, nullptr, SOCK_CLOEXEC);
  std::array<char, 4096> text{};
  for (ssize_t size = 0; (size = read(source, text.data(), text.size())) > 0;) {
    for (const int client : clients) {
      if (write(client, text.data(), size) != size) return 1;
    }
  }
}
