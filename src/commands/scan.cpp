#include "scan.h"

#include <charconv>

#include "commands/long_reply.h"
#include "rankd/base/glob.h"

namespace rankd::commands {
namespace {

class LongScan {
 public:
  LongScan(const Scan& scan, Scan::WriteStep write_step)
      : scan_(scan), write_step_(std::move(write_step)), left_(scan.count) {}

  Result<keyspace::Progress> advance(Call& call, Budget& budget) {
    const auto take_step = [this](Call& piece) -> Status {
      scan_.count = std::min(left_, kListedPerPiece);
      const Result<size_t> elements = write_step_(piece, scan_);
      RANKD_TRY(elements);
      elements_ += *elements;
      left_ = scan_.cursor != 0 ? left_ - scan_.count : 0;
      return {};
    };
    for (; left_ > 0; budget.spend(kStepsPerPiece)) {
      if (budget.spent()) return keyspace::Progress::kUnfinished;
      RANKD_TRY(reply_.add_piece(call, take_step));
    }
    return reply_.deliver(call, budget, [this](resp::Writer& reply) { scan_.write_head(reply, elements_); });
  }

 private:
  Scan scan_;
  Scan::WriteStep write_step_;
  size_t left_;
  size_t elements_ = 0;
  LongReply reply_;
};

}  // namespace

void Scan::read_cursor(Arguments& args) {
  const std::string_view text = args.text();
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), cursor);
  if (error != std::errc() || end != text.data() + text.size()) args.fail(redis_error("invalid cursor"));
}

void Scan::read_option(Arguments& args) {
  if (args.take("MATCH")) {
    pattern = args.text();
  } else if (args.take("COUNT")) {
    const int64_t given = args.integer();
    if (given < 1) args.fail_syntax();
    count = given;
  } else if (args.take("NOVALUES")) {
    args.fail(redis_error("NOVALUES option can only be used in HSCAN"));
  } else {
    args.fail_syntax();
  }
}

Status Scan::answer(Call& call, const WriteStep& write_step) const {
  // An entry takes about as long to find as eight take to list.
  if (is_long_reply(call, 8 * std::min(count, kMostListedAtOnce))) {
    return engine::run_as_task(call, {}, [&]() -> engine::Task {
      return [task = std::make_shared<LongScan>(*this, write_step)](Call& slice, Budget& budget) {
        return task->advance(slice, budget);
      };
    });
  }
  Scan moved = *this;
  const size_t mark = call.reply.mark();
  const Result<size_t> elements = write_step(call, moved);
  RANKD_TRY(elements);
  if (call.reply.overflowed()) return {};
  const std::string written(call.reply.buffer().bytes().substr(mark));
  call.reply.rewind(mark);
  moved.write_head(call.reply, *elements);
  call.reply.raw(written);
  return {};
}

std::vector<ranking::Cursor> Scan::step(const ranking::Index& index, size_t whole) {
  std::vector<ranking::Cursor> found;
  if (index.size() <= whole) {
    for (ranking::Cursor entry = index.first(); entry; entry.advance()) found.push_back(entry);
    cursor = 0;
  } else {
    cursor = index.scan(cursor, count, found);
  }
  std::erase_if(found, [&](ranking::Cursor entry) { return !matches(entry.member()); });
  return found;
}

void Scan::write_head(resp::Writer& reply, size_t elements) const {
  reply.array(2);
  reply.bulk(std::to_string(cursor));
  reply.array(elements);
}

bool Scan::matches(std::string_view name) const { return !pattern || glob_match(*pattern, name); }

}  // namespace rankd::commands
