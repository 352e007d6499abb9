#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <string>
#include <string_view>

#include "rankd/base/clock.h"

namespace rankd::access {

// Something that a user was not allowed.
struct Denial {
  enum Reason : uint8_t { kCommand, kKey, kChannel, kAuth };
  static constexpr std::array<std::string_view, 4> kReasonNames = {"command", "key", "channel", "auth"};

  Reason reason;
  std::string object;  // the name of the command, key or channel
  std::string user;

  bool operator==(const Denial&) const = default;
};

// The latest denials, which ACL LOG shows. One that repeats within a minute is counted in its earlier entry.
class DenialLog {
 public:
  // Longer names are cut to this, since clients that have not logged in choose some of them.
  static constexpr size_t kMaxNameBytes = 1024;

  struct Entry {
    Denial denial;
    std::string_view context;  // "toplevel", "multi" or "lua"
    std::string client;        // the latest to be denied, as CLIENT LIST shows it
    int64_t id = 0;
    int64_t count = 0;
    Millis created = 0;
    Millis updated = 0;
  };

  // `context` must be a literal.
  void add(Denial denial, std::string_view context, std::string client, Millis now);
  void set_capacity(size_t entries);
  void clear() { entries_.clear(); }

  // Newest first.
  const std::deque<Entry>& entries() const { return entries_; }
  // How many denials there have been for that reason, whether or not they are still in the log.
  uint64_t total(Denial::Reason reason) const { return totals_[reason]; }
  void reset_totals() { totals_ = {}; }

 private:
  std::deque<Entry> entries_;
  size_t capacity_ = 0;
  int64_t next_id_ = 0;
  std::array<uint64_t, Denial::kReasonNames.size()> totals_{};
};

}  // namespace rankd::access
