#pragma once

#include <cstdint>
#include <random>
#include <string>
#include <string_view>
#include <vector>

namespace rankd::differential {

using Words = std::vector<std::string>;

// What the commands are about. kValues mixes strings, hashes and sets with boards, on the same keys.
enum class Subject : uint8_t { kBoards, kValues };

// Makes up commands, some of them malformed, to which Redis and rankd owe the same replies.
class Generator {
 public:
  // `is_redis_8` lets in what Redis 7.0 lacks.
  Generator(uint32_t seed, Subject subject, size_t members, bool is_redis_8)
      : random_(seed), subject_(subject), members_(members), is_redis_8_(is_redis_8) {}

  // One command, or a whole transaction.
  std::vector<Words> next();
  std::vector<Words> fill_keys();

 private:
  size_t below(size_t limit) { return random_() % limit; }
  std::string_view one_of(std::string_view choices);
  std::string value_for(std::string_view token);
  Words expand(std::string_view pattern);
  Words perhaps_malformed(Words command);
  bool is_unfair(const Words& command) const;
  bool is_unfair_to_values(const Words& command) const;
  std::string_view next_pattern();
  Words simple_command();

  std::mt19937 random_;
  Subject subject_;
  size_t members_;
  bool is_redis_8_;
};

}  // namespace rankd::differential
