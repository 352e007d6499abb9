#pragma once

#include <functional>
#include <string>
#include <vector>

#include "rankd/commands/command.h"
#include "rankd/ranking/board.h"

namespace rankd::commands {

// `JOIN user:* name,avatar`: the fields of each member's hash that its row is to carry.
class Join {
 public:
  static constexpr size_t kMaxFields = 256;

  explicit Join(Arguments& args);

  // Refuses a member whose hash the user may not read, or which cannot be fetched.
  Status check(const Call& call, std::string_view member) const;
  // Starts loading the hashes of the members at those positions, so that their cache misses overlap.
  void prefetch(const Call& call, const ranking::Board& board, ranking::Range places) const;
  // Checks the member, and writes the fields as an array. It changes no data, so the caller's cursors stay
  // good.
  Status write(const Call& call, std::string_view member) const;

  // For a reply that is written in slices. From now on, it and its copies keep the fields of each hash that
  // is about to change, and write those.
  void hold_still(const Call& call);
  // Whether the hashes can no longer be shown as they were.
  bool is_spoiled() const;

 private:
  class KeptHashes;

  // The result lasts until the next call.
  std::string_view key_of(std::string_view member) const;

  std::string_view before_;
  std::string_view after_;
  std::vector<std::string_view> fields_;
  mutable std::string key_;  // always begins with `before_`
  std::shared_ptr<KeptHashes> kept_;
};

// For the command table: finds the keys of JOIN and PLUS among the options, which begin at `first`.
using AddKey = std::function<void(std::string_view key, bool pattern)>;
void find_option_keys(Request request, size_t first, const AddKey& add);

template <size_t kFirst>
constexpr KeyPositions kKeyThenRowOptions{
    .first = 1, .last = 1, .in_options = [](Request request, const AddKey& add) {
      find_option_keys(request, kFirst, add);
    }};

}  // namespace rankd::commands
