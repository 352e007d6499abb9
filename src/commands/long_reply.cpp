#include "commands/long_reply.h"

#include <algorithm>

#include "rankd/engine/session/session.h"

namespace rankd::commands {
namespace {

Error out_of_reply_memory() {
  return fail(Code::kUnavailable, "there is no memory for the reply; ask for less");
}

}  // namespace

Status LongReply::add_piece(const Call& call, const std::function<Status(Call&)>& write, End end) {
  piece_.set_resp3(call.reply.resp3());
  piece_.rewind(0);
  Call aside{Arguments(call.args.all(), call.args.all().size(), 0, 0),
             piece_,
             call.keyspace,
             call.settings,
             call.db,
             call.session,
             call.engine,
             call.family};
  RANKD_TRY(write(aside));
  if (piece_.overflowed()) return out_of_reply_memory();
  bytes_ += piece_.mark();
  pieces_.emplace(end == End::kLast ? pieces_.end() : pieces_.begin() + static_cast<ptrdiff_t>(section_),
                  piece_.buffer().bytes());
  return call.check_reply_size(bytes_);
}

Result<keyspace::Progress> LongReply::deliver(Call& call, Budget& budget,
                                              const std::function<void(resp::Writer&)>& head) {
  // Copying so many bytes to fresh memory costs about as much as moving an entry.
  constexpr size_t kBytesPerStep = 512;
  if (whole_.buffer().empty()) {
    whole_.set_resp3(call.reply.resp3());
    head(whole_);
    // With room to spare, the replies that follow will not have all this moved.
    if (!whole_.buffer().reserve(bytes_ + bytes_ / 8)) return out_of_reply_memory();
  }
  for (; !pieces_.empty(); pieces_.pop_front()) {
    if (budget.spent()) return keyspace::Progress::kUnfinished;
    whole_.raw(pieces_.front());
    budget.spend(1 + static_cast<int64_t>(pieces_.front().size() / kBytesPerStep));
  }
  if (!call.reply.buffer().take_from(whole_.buffer())) return out_of_reply_memory();
  return keyspace::Progress::kDone;
}

Status LongRange::answer(Call& call, const Plan& plan) {
  const Request key = call.args.all().subspan(1, 1);
  return engine::run_as_task(call, {key}, [&]() -> engine::Task {
    return [range = std::make_shared<LongRange>(call, key[0], plan)](Call& slice, Budget& budget) {
      return range->advance(slice, budget);
    };
  });
}

LongRange::LongRange(Call& call, std::string_view key, Plan plan)
    : plan_(std::move(plan)), source_(std::in_place, database_of(call), key), schema_(*source_->schema()) {
  source_->restrict_to(plan_.positions);
  // A client that caches must not get a reply that is older than the invalidations that it has had.
  if (plan_.reads_key || call.session.tracker)
    watch_ = call.keyspace.watch({call.db, call.keyspace.owner_name({call.db, key})});
}

Result<keyspace::Progress> LongRange::advance(Call& call, Budget& budget) {
  if ((source_ && source_->spoiled()) || (watch_ && watch_->changed()) ||
      (plan_.is_spoiled && plan_.is_spoiled()))
    return keyspace::Progress::kSpoiled;
  for (; source_ && source_->unread() > 0; budget.spend(kStepsPerPiece)) {
    if (budget.spent()) return keyspace::Progress::kUnfinished;
    std::string& entries = copied_.emplace_back();
    source_->read(kListedPerPiece, [&](std::string_view member, ranking::WordSpan key) {
      leaderboard::pack_entry(entries, member, key);
    });
  }
  if (!watch_) source_.reset();
  for (; !copied_.empty(); budget.spend(kStepsPerPiece)) {
    if (budget.spent()) return keyspace::Progress::kUnfinished;
    RANKD_TRY(write_piece(call));
  }
  return reply_.deliver(call, budget, [&](resp::Writer& reply) { plan_.head(reply, schema_); });
}

Status LongRange::write_piece(Call& call) {
  const auto next = plan_.from_end ? std::prev(copied_.end()) : copied_.begin();
  const std::string entries = std::move(*next);
  copied_.erase(next);

  const size_t words = schema_.shape().words;
  std::vector<ranking::Word> keys(kListedPerPiece * words);
  std::vector<Item> items;
  for (std::string_view rest = entries, member; !rest.empty();) {
    const auto key = std::span(keys).subspan(items.size() * words, words);
    RANKD_CHECK(leaderboard::unpack_entry(rest, member, key));
    items.push_back({member, key});
  }
  if (plan_.from_end) std::ranges::reverse(items);
  return reply_.add_piece(
      call, [&](Call& piece) { return plan_.write(piece, schema_, items); },
      plan_.reversed ? LongReply::End::kFirst : LongReply::End::kLast);
}

}  // namespace rankd::commands
