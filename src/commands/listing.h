#pragma once

#include "commands/long_reply.h"

namespace rankd::commands {

// A long reply that is written straight from its keys, a piece at a time. Any change to those spoils the
// task, so it may keep pointers into them, and their writers wait while it tries again.
struct Listing {
  // Writes the next piece, and returns whether there is more.
  std::function<Result<bool>(Call& piece)> write_some;
  std::function<void(resp::Writer&)> head;
  // For a command that also writes. It comes in the same slice as the reply, and other writers wait for it.
  std::function<Status(Call&)> finish = nullptr;
  std::function<bool()> is_spoiled = nullptr;  // by something other than its keys
};

// A Listing::write_some that calls write(piece, positions) for each run of up to `per_piece` of `count`
// items.
template <typename Write>
auto in_runs(size_t count, size_t per_piece, Write write) {
  return [count, per_piece, write, next = size_t{0}](Call& piece) mutable -> Result<bool> {
    const ranking::Range run{next, std::min(next + per_piece, count)};
    RANKD_TRY(write(piece, run));
    next = run.to;
    return next < count;
  };
}

// The handler returns this.
Status answer_listing(Call& call, Request keys, const Listing& listing);

// For the command's first argument.
inline Status answer_listing(Call& call, const Listing& listing) {
  return answer_listing(call, call.args.all().subspan(1, 1), listing);
}

// Lists something for each item of a hash or set.
Listing list_items(const keyspace::Dictionary& items, void (*head)(resp::Writer&, size_t count),
                   void (*write)(resp::Writer&, keyspace::Dictionary::Item));

}  // namespace rankd::commands
