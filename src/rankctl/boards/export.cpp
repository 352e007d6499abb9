#include <algorithm>

#include "rankd/base/text.h"
#include "rankd/rankctl/client/board_info.h"
#include "rankd/rankctl/commands.h"
#include "rankd/rankctl/import/formats.h"
#include "rankd/rankctl/terminal/console.h"
#include "rankd/rankctl/terminal/unicode.h"

namespace rankd::rankctl {
namespace {

struct ExportOptions {
  std::string key;
  std::string ranks = "strict";
  std::string format = "csv";
};

constexpr std::string_view kExportPage = "500";
constexpr size_t kOutputBlock = size_t{64} * 1024;

// Adds the current entries of the members on one page of ZSCAN.
Status fetch_entries(Connection& server, std::string_view key, const Reply& page, Entries& entries) {
  const std::string count = std::to_string(page.size() / 2);
  Request command{"LB.AMONG", key, count};
  for (size_t i = 0; i < page.size(); i += 2) command.push_back(page[i].text());
  command.insert(command.end(), {"EXACTTIME", "WITHMETA"});
  const auto rows = server.call(command);
  RANKD_TRY(rows);
  for (size_t i = 0; i < rows->size(); ++i) {
    const Reply row = (*rows)[i];
    const auto time = parse_exact_time(row[3].text());
    RANKD_TRY(time);
    RANKD_TRY(parse_score(entries.fields, row[2].text(), entries.values));
    entries.members.push_back(row[1].text());
    entries.times.push_back(*time);
    entries.metas.push_back(row[5].is_nil() ? std::nullopt : std::optional(row[5].text()));
  }
  return {};
}

// Paging down the standings would miss whoever climbs past the page being read. A scan misses
// nobody, at the price of sorting here.
Result<Entries> read_board(Connection& server, std::string_view key, const BoardInfo& board) {
  Entries entries{.fields = board.fields};
  Progress progress("Exporting", board.members);
  std::string cursor = "0";
  do {
    const auto reply = server.call({"ZSCAN", key, cursor, "COUNT", kExportPage});
    RANKD_TRY(reply);
    cursor = (*reply)[0].text();
    const Reply page = (*reply)[1];
    if (page.size() > 0) RANKD_TRY(fetch_entries(server, key, page, entries));
    progress.advance(page.size() / 2);
  } while (cursor != "0");
  return entries;
}

Status print_standings(const Entries& entries, const std::vector<uint32_t>& rows, std::string_view ties,
                       const ExportOptions& options) {
  const bool csv = options.format == "csv";
  const bool on_terminal = screen().has_value();
  bool escaped = false;
  std::string out;
  // A terminal would obey the control characters in a name.
  const auto add = [&](const std::string& line) {
    const size_t start = out.size();
    out += on_terminal ? printable(std::string_view(line).substr(0, line.size() - 1)) + '\n' : line;
    escaped = escaped || out.size() - start != line.size();
  };
  if (csv) add(csv_header(entries.fields, ties));
  if (!csv && rows.empty()) add(json_empty_board(entries.fields, ties));
  size_t rank = 0;
  for (size_t place = 0; place < rows.size(); ++place) {
    const auto score = entries.score(rows[place]);
    const bool tied =
        place > 0 && std::equal(score.begin(), score.end(), entries.score(rows[place - 1]).begin());
    if (!tied || options.ranks == "strict") rank = options.ranks == "dense" ? rank + 1 : place + 1;
    add(csv ? csv_line(entries, rows[place], rank) : json_line(entries, rows[place], rank, ties));
    if (out.size() >= kOutputBlock) {
      RANKD_TRY(print(out));
      out.clear();
    }
  }
  RANKD_TRY(print(out));
  if (escaped) say("some characters are shown escaped; redirect the output to get them as they are");
  return {};
}

Status run_export(const Endpoint& endpoint, const ExportOptions& options) {
  auto server = Connection::open(endpoint);
  RANKD_TRY(server);
  const auto before = describe_board(*server, options.key);
  RANKD_TRY(before);
  if (!before->exists) return fail("there is no board {}", quote(options.key));
  const auto entries = read_board(*server, options.key, *before);
  RANKD_TRY(entries);
  const auto after = describe_board(*server, options.key);
  RANKD_TRY(after);
  if (!after->exists || fields_text(after->fields) != fields_text(before->fields)) {
    return fail("{} was deleted or replaced while it was read", quote(options.key));
  }

  const std::vector<uint32_t> rows = standings(*entries, before->ties);
  if (rows.size() != after->members) {
    say(fmt::format("the board changed while it was read: the export has {}, and the board now has {}",
                    counted(rows.size(), "member"), after->members));
  }
  if (after->hidden > 0) say("the export leaves out " + counted(after->hidden, "hidden member"));
  return print_standings(*entries, rows, before->ties, options);
}

}  // namespace

void add_export_command(CommandLine& command_line) {
  const auto options = std::make_shared<ExportOptions>();
  OptionList list =
      command_line.add("export", "Print a whole board in a form that import reads back",
                       [options](const Endpoint& rankd) { return run_export(rankd, *options); });
  list.argument("KEY", options->key, "The board");
  list.choice<std::string>("--ranks", options->ranks,
                           {{"strict", "strict"}, {"competition", "competition"}, {"dense", "dense"}},
                           "How ties rank: 1 2 3 4 (default), 1 2 2 4 or 1 2 2 3");
  list.choice<std::string>("--format", options->format, {{"csv", "csv"}, {"jsonl", "jsonl"}},
                           "CSV (default) or JSON Lines");
  list.footer("Example:\n  rankctl export game@month:-1 --ranks competition > last-month.csv");
}

}  // namespace rankd::rankctl
