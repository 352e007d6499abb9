#include "rankd/base/text.h"
#include "rankd/rankctl/archive/archive.h"
#include "rankd/rankctl/archive/format.h"
#include "rankd/rankctl/boards/times.h"
#include "rankd/rankctl/terminal/console.h"

namespace rankd::rankctl {
namespace {

// The server gives times in milliseconds, and a file has them as people can read them.
Status spell_time_out(Fact& fact) {
  for (auto& [name, value] : fact.properties) {
    if (name != "time") continue;
    const auto time = parse_exact_time(value);
    RANKD_TRY(time);
    value = iso_time(*time);
  }
  return {};
}

// After any of these changes, the facts that were read before would not fit those that were read after.
Status require_unchanged(std::string_view key, const BoardInfo& before, const BoardInfo& after) {
  if (!after.exists() || after.schema() != before.schema()) {
    return fail("{} was deleted or replaced while it was read", quote(key));
  }
  if (after.text("periods") != before.text("periods") || after.text("groups") != before.text("groups")) {
    return fail("{} was altered while it was read; export it again", quote(key));
  }
  if (!before.has("tiers") || after.text("period") == before.text("period")) return {};
  return fail("a round of {} ended while it was read; export it again", quote(key));
}

}  // namespace

Status export_archive(Connection& server, std::string_view key, const BoardInfo& board, bool as_csv) {
  if (board.is_view())
    return fail("{} is a view, which holds nothing of its own; leave out --all", quote(key));
  if (board.has("board")) {
    return fail("{} is only a part of a board; give --all the key {}", quote(key),
                quote(board.text("board")));
  }
  const std::vector<std::string> columns = archive_columns(board.list("groups"));
  LinePrinter printer;
  const auto add = [&](const Fact& fact) {
    return printer.add(as_csv ? archive_csv_line(columns, fact) : archive_json_line(fact));
  };
  if (as_csv) RANKD_TRY(printer.add(archive_csv_header(columns)));

  Progress progress("Exporting", 0);
  std::string cursor = "0";
  do {
    const auto reply = server.call({"LB.EXPORT", key, cursor, "COUNT", "500"});
    RANKD_TRY(reply);
    cursor = (*reply)[0].text();
    const Reply page = (*reply)[1];
    for (size_t i = 0; i < page.size(); ++i) {
      Fact fact = Fact::from(page[i]);
      RANKD_TRY(spell_time_out(fact));
      RANKD_TRY(add(fact));
    }
    progress.advance(page.size());
  } while (cursor != "0");

  const auto after = describe_board(server, key);
  RANKD_TRY(after);
  RANKD_TRY(require_unchanged(key, board, *after));
  // Only now does the file get its end, without which `import` refuses it.
  RANKD_TRY(add({{{"fact", "end"}}}));
  if (board.has("history")) say("the export leaves out the writes that HISTORY remembers");
  return printer.finish();
}

}  // namespace rankd::rankctl
