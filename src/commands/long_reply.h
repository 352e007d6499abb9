#pragma once

#include <deque>
#include <functional>
#include <string>

#include "commands/boards.h"
#include "rankd/engine/tasks/task.h"
#include "rankd/keyspace/walk/frozen.h"

// Replies that take too long to write at once.
namespace rankd::commands {

// Writing so many members takes about half a millisecond.
inline constexpr size_t kMostListedAtOnce = 16'384;
// So many go into one piece of a longer list, which takes so many steps from a Budget.
inline constexpr size_t kListedPerPiece = 256;
inline constexpr int64_t kStepsPerPiece = 64;

inline bool is_long_reply(const Call& call, size_t items) {
  return items > kMostListedAtOnce && engine::may_run_as_task(call);
}

// A reply that a task writes in pieces. None of it reaches the session before all of it does, so a push
// cannot land in the middle, and a task that fails or is spoiled leaves nothing behind.
class LongReply {
 public:
  // A reply with several lists has a section for each, and kFirst goes to the front of the latest.
  enum class End : uint8_t { kLast, kFirst };

  void begin_section() { section_ = pieces_.size(); }

  // Calls `write` with a call like this one, whose reply is a new piece.
  Status add_piece(const Call& call, const std::function<Status(Call&)>& write, End end = End::kLast);
  // Joins the pieces behind what `head` writes. Once that is done, the call has been answered.
  Result<keyspace::Progress> deliver(Call& call, Budget& budget,
                                     const std::function<void(resp::Writer&)>& head);

 private:
  std::deque<std::string> pieces_;
  size_t section_ = 0;
  size_t bytes_ = 0;
  resp::Writer piece_;
  resp::Writer whole_;
};

// Lists a range of a board as it was at the start, while writes to it go on. It first copies the entries,
// which can only be done in ZRANGE order, and then has them written in the order that the caller needs.
class LongRange {
 public:
  struct Item {
    std::string_view member;
    ranking::WordSpan key;
  };
  struct Plan {
    ranking::Range positions;
    bool from_end = false;  // whether `write` gets the entries last first
    bool reversed = false;  // whether its pieces go into the reply last first
    // Whether `write` reads more of the key than the entries. If so, any change to the key spoils the task.
    bool reads_key = false;
    std::function<bool()> is_spoiled = nullptr;  // by something other than the key
    std::function<void(resp::Writer&, const ranking::Schema&)> head;
    std::function<Status(Call&, const ranking::Schema&, std::span<const Item>)> write;
  };

  // For the command's first argument, which must have a board. The handler returns this.
  static Status answer(Call& call, const Plan& plan);

  LongRange(Call& call, std::string_view key, Plan plan);

 private:
  Result<keyspace::Progress> advance(Call& call, Budget& budget);
  Status write_piece(Call& call);

  Plan plan_;
  std::optional<keyspace::Frozen> source_;  // none once it has been copied
  std::unique_ptr<keyspace::Watch> watch_;
  ranking::Schema schema_;
  std::deque<std::string> copied_;  // as pack_entry() has them
  LongReply reply_;
};

}  // namespace rankd::commands
