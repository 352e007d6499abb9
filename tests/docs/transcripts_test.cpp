// Types every transcript in the README and docs/ into redis-cli, and expects what the page shows.
//
// A transcript is a ```console block whose commands start with "> ". Each gets a fresh server, with its
// clock frozen at kFirstTime. Comments on the lines before the block change that:
//
//   <!-- config board lap:* FIELDS ms:int:asc -->   a line of the server's config file
//   <!-- clock 2025-06-02T00:10:00Z -->             moves the clock
//   <!-- continue -->                               keeps the server of the block before
//   <!-- restart -->                                keeps it too, but stops it and starts it again

#include <gtest/gtest.h>

#include <ctime>
#include <filesystem>
#include <fstream>
#include <optional>

#include "rankd/base/glob.h"
#include "rankd/base/text.h"
#include "support/process.h"

namespace rankd::docs {
namespace {

namespace fs = std::filesystem;

constexpr const char* kFirstTime = "2025-06-01T12:00:00Z";

struct Transcript {
  int line = 0;
  std::vector<std::string> flags;
  std::string clock;
  bool continues = false;
  bool restarts = false;
  std::string commands;
  std::string replies;
};

std::string milliseconds(const std::string& time) {
  std::tm parts{};
  if (strptime(time.c_str(), "%Y-%m-%dT%H:%M:%SZ", &parts) == nullptr) throw std::invalid_argument(time);
  return std::to_string(timegm(&parts) * 1000);
}

void read_comment(std::string_view comment, Transcript& transcript) {
  const std::string_view word = comment.substr(0, comment.find(' '));
  const std::string_view rest = comment.substr(std::min(comment.size(), word.size() + 1));
  if (word == "continue") transcript.continues = true;
  if (word == "restart") transcript.continues = transcript.restarts = true;
  if (word == "clock") transcript.clock = rest;
  if (word == "config") {
    const size_t space = rest.find(' ');
    transcript.flags.push_back("--" + std::string(rest.substr(0, space)));
    transcript.flags.emplace_back(rest.substr(space + 1));
  }
}

std::vector<Transcript> transcripts_in(const fs::path& page) {
  std::vector<Transcript> found;
  Transcript next;
  std::ifstream file(page);
  int number = 0;
  for (std::string line; std::getline(file, line);) {
    ++number;
    if (next.line == 0) {
      if (line == "```console") next.line = number;
      if (glob_match("<!-- * -->", line)) read_comment(line.substr(5, line.size() - 9), next);
    } else if (line == "```") {
      if (!next.commands.empty()) found.push_back(next);
      next = {};
    } else if (line.starts_with("> ")) {
      next.commands += line.substr(2) + '\n';
    } else if (!line.empty()) {
      next.replies += line + '\n';
    }
  }
  return found;
}

std::string type_into_cli(int port, const std::string& commands) {
  const test::Finished cli =
      test::run_program({"redis-cli", "--no-raw", "-p", std::to_string(port)}, commands);
  std::string replies;
  for (const std::string_view line : split(cli.output, '\n')) {
    const bool is_duration = glob_match("([0-9]*s)", line);  // it follows a reply that was slow
    if (!line.empty() && !is_duration) replies += std::string(line) + '\n';
  }
  return replies;
}

size_t check_page(const fs::path& page) {
  const std::vector<Transcript> transcripts = transcripts_in(page);
  std::optional<test::ServerProcess> server;
  for (Transcript transcript : transcripts) {
    if (transcript.restarts && server) {
      EXPECT_EQ(server->stop(SIGINT), 0);
      server->start();
    }
    if (!transcript.continues || !server) {
      const std::string start = transcript.clock.empty() ? kFirstTime : transcript.clock;
      transcript.flags.insert(transcript.flags.end(), {"--test-clock", milliseconds(start)});
      server.emplace(transcript.flags);
    } else if (!transcript.clock.empty()) {
      EXPECT_EQ(server->connect().run({"CONFIG", "SET", "test-clock", milliseconds(transcript.clock)}), "OK");
    }
    EXPECT_EQ(transcript.replies, type_into_cli(server->port(), transcript.commands))
        << page.string() << ":" << transcript.line;
  }
  return transcripts.size();
}

TEST(Transcripts, ShowWhatTheServerAnswers) {
  size_t count = check_page(RANKD_SOURCE_DIR "/README.md");
  for (const fs::directory_entry& page : fs::recursive_directory_iterator(RANKD_SOURCE_DIR "/docs")) {
    if (page.path().extension() == ".md") count += check_page(page);
  }
  EXPECT_GT(count, 0);
}

}  // namespace
}  // namespace rankd::docs
