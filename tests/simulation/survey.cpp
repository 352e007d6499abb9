#include "simulation/survey.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "rankd/base/text.h"
#include "simulation/workload.h"

namespace rankd::simulation {
namespace {

// The words of a flat reply whose order is not specified.
std::vector<std::string> sorted_words(const std::string& reply) {
  std::vector<std::string> words;
  for (const std::string_view word : split(std::string_view(reply).substr(1, reply.size() - 2), ' ')) {
    if (!word.empty()) words.emplace_back(word);
  }
  std::ranges::sort(words);
  return words;
}

// Memory use depends on how the data came to be.
std::string without_bytes(std::string info) {
  const size_t start = info.find(" bytes ");
  return start == std::string::npos ? info : info.erase(start, info.find_first_of(" ]", start + 7) - start);
}

// A board that lacks one of these parts refuses the question, and does so alike on every server.
void survey_board(Server& server, const std::string& key, Survey& survey) {
  const auto ask = [&](const std::string& question) { return survey[question] = server.ask(question); };
  survey["LB.INFO " + key] = without_bytes(server.ask("LB.INFO " + key));
  ask(fmt::format("LB.TOP {} 1000 WITHMETA WITHGROUPS", key));
  ask(fmt::format("LB.STATS {}", key));
  ask(fmt::format("LB.HIDDEN {}", key));
  ask(fmt::format("LB.PERIODS {} day", key));
  ask(fmt::format("LB.PERIODS {} season", key));
  for (const char* part : {"day:-1", "season:-1", "last30h", "week", "all", "guild", "guild=g0", "country",
                           "school", "club", "cohort", "day:-1/guild", "day:-1/tier", "last30h/guild=g1"}) {
    ask(fmt::format("LB.TOP {}@{} 1000 WITHMETA", key, part));
  }
  for (size_t i = 0; i < 8; ++i) {
    for (const char* command : {"LB.GROUP", "LB.HISTORY", "LB.ATTEMPTS"})
      ask(fmt::format("{} {} m{}", command, key, i));
  }
  if (ask(fmt::format("LB.LEAGUE {} m0", key)).starts_with("ERR")) return;
  for (size_t i = 1; i < kMembers; ++i) ask(fmt::format("LB.LEAGUE {} m{}", key, i));
  for (size_t i = 0; i < 8; ++i) ask(fmt::format("LB.LEAGUE {}@day:-1 m{}", key, i));
}

}  // namespace

Survey take_survey(Server& server) {
  Survey survey;
  survey["DBSIZE"] = server.ask("DBSIZE");
  for (const std::string& key : sorted_words(server.ask("KEYS *"))) {
    const std::string type = survey["TYPE " + key] = server.ask("TYPE " + key);
    survey["PEXPIRETIME " + key] = server.ask("PEXPIRETIME " + key);
    if (type == "zset") {
      survey_board(server, key, survey);
    } else if (type == "string") {
      survey["GET " + key] = server.ask("GET " + key);
    } else {
      const std::string question = (type == "hash" ? "HGETALL " : "SMEMBERS ") + key;
      survey[question] = fmt::to_string(fmt::join(sorted_words(server.ask(question)), " "));
    }
  }
  return survey;
}

std::string first_difference(const Survey& expected, const Survey& actual) {
  const auto [left, right] = std::ranges::mismatch(expected, actual);
  if (left == expected.end() && right == actual.end()) return "";
  if (left == expected.end() || right == actual.end()) return "they have different keys";
  // Long answers are shown from just before the place where they part.
  const size_t common = std::ranges::mismatch(left->second, right->second).in1 - left->second.begin();
  const size_t start = common - std::min<size_t>(common, 80);
  return fmt::format("expected {} => {}\nbut got  {} => {}", left->first, left->second.substr(start, 200),
                     right->first, right->second.substr(start, 200));
}

}  // namespace rankd::simulation
