#include "commands/listing.h"

namespace rankd::commands {
namespace {

class ListingTask {
 public:
  ListingTask(Call& call, Request keys, Listing listing) : listing_(std::move(listing)) {
    for (const std::string_view key : keys) {
      watches_.push_back(call.keyspace.watch({call.db, key}));
      // A watch on a part misses what happens to the rest of its leaderboard.
      if (const std::string_view owner = call.keyspace.owner_name({call.db, key}); owner != key)
        watches_.push_back(call.keyspace.watch({call.db, owner}));
    }
  }

  Result<keyspace::Progress> advance(Call& call, Budget& budget) {
    if (std::ranges::any_of(watches_, &keyspace::Watch::changed) ||
        (listing_.is_spoiled && listing_.is_spoiled()))
      return keyspace::Progress::kSpoiled;
    const auto write_some = [this](Call& piece) -> Status {
      const Result<bool> more = listing_.write_some(piece);
      RANKD_TRY(more);
      has_more_ = *more;
      return {};
    };
    for (; has_more_; budget.spend(kStepsPerPiece)) {
      if (budget.spent()) return keyspace::Progress::kUnfinished;
      RANKD_TRY(reply_.add_piece(call, write_some));
    }
    auto progress = reply_.deliver(call, budget, listing_.head);
    if (progress.ok() && *progress == keyspace::Progress::kDone && listing_.finish)
      RANKD_TRY(listing_.finish(call));
    return progress;
  }

 private:
  Listing listing_;
  std::vector<std::unique_ptr<keyspace::Watch>> watches_;
  bool has_more_ = true;
  LongReply reply_;
};

}  // namespace

Status answer_listing(Call& call, Request keys, const Listing& listing) {
  const engine::TaskKeys task_keys{.sources = keys, .changes_sources = listing.finish != nullptr};
  return engine::run_as_task(call, task_keys, [&]() -> engine::Task {
    return [task = std::make_shared<ListingTask>(call, keys, listing)](Call& slice, Budget& budget) {
      return task->advance(slice, budget);
    };
  });
}

Listing list_items(const keyspace::Dictionary& items, void (*head)(resp::Writer&, size_t),
                   void (*write)(resp::Writer&, keyspace::Dictionary::Item)) {
  const auto write_run = [&items, write](Call& piece, ranking::Range run) {
    ranking::Cursor item = items.index()->at(run.from);
    for (size_t left = run.size(); left > 0; --left, item.advance())
      write(piece.reply, keyspace::Dictionary::item_of(item));
    return Status();
  };
  return {in_runs(items.size(), kListedPerPiece, write_run),
          [head, count = items.size()](resp::Writer& reply) { head(reply, count); }};
}

}  // namespace rankd::commands
