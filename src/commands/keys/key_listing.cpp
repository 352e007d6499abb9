#include "key_listing.h"

#include "rankd/base/glob.h"
#include "rankd/ranking/name_table.h"

namespace rankd::commands {
namespace {

// It goes through the names by hash. One that is about to change while it still lies ahead is taken out of
// turn.
class KeyListing {
 public:
  KeyListing(Call& call, std::string_view pattern)
      : database_(database_of(call)),
        pattern_(pattern),
        horizon_(database_.common().time.expiry_horizon()),
        tap_(call.keyspace.observers(), [this](keyspace::Key key, const keyspace::Change& change) {
          if (!visit_changing_names(database_.number(), key, change, [this](auto name) { take_early(name); }))
            is_spoiled_ = true;
        }) {}

  Result<keyspace::Progress> advance(Call& call, Budget& budget) {
    if (is_spoiled_) return keyspace::Progress::kSpoiled;
    const auto write_some = [this](Call& piece) {
      if (early_.empty()) {
        scan(piece.reply);
      } else {
        write_early(piece.reply);
      }
      return Status();
    };
    for (; spot_ || !early_.empty(); budget.spend(kStepsPerPiece)) {
      if (budget.spent()) return keyspace::Progress::kUnfinished;
      RANKD_TRY(reply_.add_piece(call, write_some));
    }
    return reply_.deliver(call, budget, [this](resp::Writer& reply) { reply.array(count_); });
  }

 private:
  bool is_wanted(std::string_view name) const {
    return spot_ && ranking::Hash(name).spot() >= *spot_ && glob_match(pattern_, name) && !taken_.find(name);
  }
  bool is_live(ranking::Cursor key) const { return key && keyspace::KeyTable::deadline(key) >= horizon_; }

  void take_early(std::string_view name) {
    if (!is_wanted(name)) return;
    taken_.set(name, {});
    if (is_live(database_.keys().find(name))) early_.emplace_back(name);
  }

  void write_early(resp::Writer& reply) {
    for (size_t left = kListedPerPiece; left > 0 && !early_.empty(); --left, ++count_, early_.pop_front())
      reply.bulk(early_.front());
  }

  void scan(resp::Writer& reply) {
    std::vector<ranking::Cursor> keys;
    const uint64_t next = database_.keys().index().scan(*spot_, kListedPerPiece, keys);
    for (const ranking::Cursor key : keys) {
      if (!is_live(key) || !is_wanted(key.member())) continue;
      reply.bulk(key.member());
      ++count_;
    }
    spot_ = next != 0 ? std::optional(next) : std::nullopt;
  }

  const keyspace::Database& database_;
  std::string_view pattern_;
  Millis horizon_;
  std::optional<uint64_t> spot_ = 0;  // none once the scan has ended
  ranking::NameTable<0> taken_;
  std::deque<std::string> early_;  // those of them that existed, and are still to be written
  size_t count_ = 0;
  bool is_spoiled_ = false;
  LongReply reply_;
  keyspace::Tap tap_;
};

}  // namespace

Status list_keys_in_slices(Call& call, std::string_view pattern) {
  return engine::run_as_task(call, {}, [&]() -> engine::Task {
    return [listing = std::make_shared<KeyListing>(call, pattern)](Call& slice, Budget& budget) {
      return listing->advance(slice, budget);
    };
  });
}

}  // namespace rankd::commands
