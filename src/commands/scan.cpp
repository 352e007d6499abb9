#include "scan.h"

#include <charconv>

#include "commands/listing.h"
#include "rankd/base/glob.h"

namespace rankd::commands {
namespace {

Listing list_steps(const Scan& scan, const Scan::WriteStep& write_step) {
  struct Progress {
    Scan scan;
    size_t left;
    size_t elements = 0;
  };
  const auto progress = std::make_shared<Progress>(Progress{scan, scan.count});
  const auto take_step = [progress, write_step](Call& piece) -> Result<bool> {
    progress->scan.count = std::min(progress->left, kListedPerPiece);
    progress->left -= progress->scan.count;
    progress->elements += write_step(piece, progress->scan);
    return progress->left > 0 && progress->scan.cursor != 0;
  };
  return {take_step,
          [progress](resp::Writer& reply) { progress->scan.write_head(reply, progress->elements); }};
}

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

Status Scan::answer(Call& call, Request keys, size_t size, const WriteStep& write_step) const {
  // An entry takes about as long to find as eight take to list.
  if (is_long_reply(call, 8 * std::min(count, size)))
    return answer_listing(call, keys, list_steps(*this, write_step));
  Scan moved = *this;
  const size_t mark = call.reply.mark();
  const size_t elements = write_step(call, moved);
  if (call.reply.overflowed()) return {};
  const std::string written(call.reply.buffer().bytes().substr(mark));
  call.reply.rewind(mark);
  moved.write_head(call.reply, elements);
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
