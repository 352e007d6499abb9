#pragma once

// Keys, periods, windows and views as the reference describes them. Only what was written is kept, by
// period or bucket; windows and views are worked out afresh on every read.

#include "naive_board.h"
#include "rankd/calendar/calendar.h"

namespace rankd::model {

struct Kind {
  std::string name;                    // as in PERIODS
  std::optional<calendar::Unit> unit;  // none for `all`
  int64_t window = 0;                  // its length in buckets, if this is one

  bool is_dated() const { return unit && window == 0; }
};

struct Options {
  Schema schema;
  Mode mode = {"SET"};
  size_t cap = 0;
  Nanos dedupe = 10 * kMinute;
  std::vector<Kind> kinds;     // none on a plain board
  std::optional<Nanos> grace;  // none for forever
  int64_t keep = 0;

  bool has_window() const;
};

// What one key holds.
struct Value {
  Options options;
  bool declared = false;
  std::optional<Union> view;
  // By kind, then by period or bucket. A plain board is as if its only kind were `all`.
  std::map<size_t, std::map<int64_t, Entries>> periods;
  std::set<std::string> hidden;
  std::map<std::pair<std::string, std::string>, Nanos> tokens;  // member and token, to its first use
  std::optional<Nanos> expiry;

  bool has_periods() const { return !options.kinds.empty(); }
  Kind kind(size_t index) const { return has_periods() ? options.kinds[index] : Kind{"all"}; }
  size_t kind_count() const { return has_periods() ? options.kinds.size() : 1; }
};

class NaiveKeyspace {
 public:
  NaiveKeyspace(calendar::Calendar calendar, Nanos time)
      : calendar_(std::move(calendar)), wall_(time), now_(time) {}

  const calendar::Calendar& calendar() const { return calendar_; }
  Nanos wall() const { return wall_; }
  Nanos now() const { return now_; }  // never goes back
  Nanos next_stamp() const { return std::max(now_, last_stamp_ + 1); }
  Nanos stamp() { return last_stamp_ = next_stamp(); }
  void set_clock(Nanos time);

  std::map<std::string, Value>& keys() { return keys_; }
  Value* find(const std::string& key);

  // What a reading command sees. Nothing if there is no such key.
  std::optional<Board> read(const std::string& key) const;
  // The period of that kind which holds `time`, or the window as it is now.
  Board read(const Value& value, size_t kind, Nanos time) const;
  // A missing source reads as an empty board with the default schema.
  std::vector<Board> read_sources(const Union& sum) const;
  // Whether they all have these fields, leaving missing ones aside.
  bool sources_have(const Union& sum, const std::vector<Field>& fields) const;
  bool reaches(const std::string& source, const std::string& key) const;

  int64_t period_at(const Kind& kind, Nanos time) const;
  bool is_kept(const Value& value, const Kind& kind, int64_t period) const;
  bool is_closed(const Value& value, Nanos time) const;

  // What follows each write: caps, periods that are not kept, and boards that vanish when empty.
  void tidy(const std::string& key);

 private:
  Board read_period(const Value& value, size_t kind, int64_t period) const;
  Board read_view(const Value& value) const;

  calendar::Calendar calendar_;
  std::map<std::string, Value> keys_;
  Nanos wall_;
  Nanos now_;
  Nanos last_stamp_ = 0;
};

}  // namespace rankd::model
