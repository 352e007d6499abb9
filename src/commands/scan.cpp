#include "scan.h"

#include <charconv>

#include "rankd/base/glob.h"

namespace rankd::commands {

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
    count = std::min<size_t>(given, kMostPerStep);
  } else if (args.take("NOVALUES")) {
    args.fail(redis_error("NOVALUES option can only be used in HSCAN"));
  } else {
    args.fail_syntax();
  }
}

std::vector<ranking::Cursor> Scan::step(const ranking::Index& index, size_t whole,
                                        resp::Writer& reply) const {
  std::vector<ranking::Cursor> found;
  uint64_t next = 0;
  if (index.size() <= whole) {
    for (ranking::Cursor entry = index.first(); entry; entry.advance()) found.push_back(entry);
  } else {
    next = index.scan(cursor, count, found);
  }
  std::erase_if(found, [&](ranking::Cursor entry) { return !matches(entry.member()); });
  reply.array(2);
  reply.bulk(std::to_string(next));
  return found;
}

bool Scan::matches(std::string_view name) const { return !pattern || glob_match(*pattern, name); }

}  // namespace rankd::commands
