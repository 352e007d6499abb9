// Any bytes are safe to send, and the data that they make comes back from the log and from a snapshot.

#include "server.h"

namespace rankd::fuzz {
namespace {

void require_recovery(const Server& server, const std::vector<std::string>& contents,
                      std::string_view source) {
  Server restarted(server.image(), *server.settings().test_clock);
  require(restarted.open());
  require(restarted.contents() == contents, fmt::format("the data came back different from the {}", source));
}

}  // namespace

void run(std::string_view input) {
  Server server({});
  require(server.open());
  server.send(input);
  if (server.stopped()) return;

  const std::vector<std::string> contents = server.contents();
  if (contents.empty()) return;
  if (server.settings().appendonly) require_recovery(server, contents, "log");
  if (server.send("SAVE\r\n", /*trusted=*/true) == "+OK\r\n") require_recovery(server, contents, "snapshot");
}

}  // namespace rankd::fuzz
