#include <sys/stat.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstring>

#include "rankd/base/text.h"
#include "rankd/rankctl/commands.h"
#include "rankd/rankctl/import/preflight.h"
#include "rankd/rankctl/terminal/console.h"
#include "rankd/rankctl/terminal/unicode.h"

namespace rankd::rankctl {
namespace {

struct ImportOptions {
  std::string key;
  std::string file;
  SheetOptions sheet;
  std::string mode;
  bool dry_run = false;
};

// Rows and lines are counted in 32 bits.
constexpr size_t kMaxFileBytes = size_t{2} << 30;

Result<std::string> read_file(const std::string& path) {
  const std::unique_ptr<FILE, int (*)(FILE*)> opened(path == "-" ? nullptr : std::fopen(path.c_str(), "rb"),
                                                     std::fclose);
  FILE* const file = path == "-" ? stdin : opened.get();
  struct stat facts {};
  if (file == nullptr || fstat(fileno(file), &facts) != 0) return Error{std::strerror(errno)};
  Error too_large = fail("it is over {} GiB; import it in parts", kMaxFileBytes >> 30);
  if (static_cast<size_t>(facts.st_size) > kMaxFileBytes) return too_large;

  std::string text;
  text.reserve(facts.st_size);
  char block[64 * 1024];
  while (const size_t size = std::fread(block, 1, sizeof block, file)) {
    if (text.size() + size > kMaxFileBytes) return too_large;
    text.append(block, size);
  }
  if (std::ferror(file) != 0) return Error{std::strerror(errno)};
  return text;
}

Status check_mode(std::string_view mode, size_t field_count) {
  if (mode == "set" || mode == "best" || mode == "add") return {};
  const auto rules = split(mode, ',');
  const auto is_rule = [](std::string_view rule) {
    return rule == "add" || rule == "max" || rule == "min" || rule == "set";
  };
  if (rules.size() == field_count && std::all_of(rules.begin(), rules.end(), is_rule)) return {};
  return fail("--mode {} is not set, best or add, nor a list of {} from add, max, min and set", quote(mode),
              counted(field_count, "rule"));
}

// Whether the import must declare the board itself.
bool needs_board(const BoardInfo& board) { return !board.exists && !board.template_glob; }

Status read_rows(ImportPlan& plan, const ImportOptions& options) {
  const Fields board_fields = needs_board(plan.board) ? Fields{} : plan.board.fields;
  {
    const auto text = read_file(options.file);
    RANKD_TRY(text);
    auto sheet = read_sheet(*text, options.sheet, board_fields);
    RANKD_TRY(sheet);
    plan.sheet = std::move(*sheet);
  }
  auto entries = take_entries(plan.sheet, options.sheet, board_fields);
  RANKD_TRY(entries);
  plan.entries = std::move(*entries);
  plan.sheet.scores = plan.sheet.times = Strings();
  plan.first_rows = first_occurrences(plan.entries.members);
  return {};
}

// Members are imported as they are written. These kinds are seldom what their writer meant.
void warn_of_odd_members(const ImportPlan& plan) {
  const Strings& members = plan.entries.members;
  if (plan.sheet.raw_line) {
    say(
        fmt::format("warning: line {} is not UTF-8, and its bytes are kept; if a spreadsheet saved the file, "
                    "save it as CSV UTF-8",
                    *plan.sheet.raw_line));
  }
  if (plan.sheet.ties || members.empty()) return;
  for (size_t row = 0; row < members.size(); ++row) {
    if (members[row].find("\u00a0") == std::string_view::npos) continue;
    say(fmt::format("warning: line {}: {} has a no-break space, so it differs from the name with a plain one",
                    plan.sheet.lines[row], quote(members[row])));
    break;
  }
  const std::string last = to_lower(members[members.size() - 1]);
  if (last == "total" || last == "totals" || last == "grand total" || last == "sum") {
    say(fmt::format("warning: line {} looks like a row of totals, and is taken as a member",
                    plan.sheet.lines.back()));
  }
}

// Sends the rows in order, and stops soon after the server refuses one. Rows that are already on their way
// by then may still get in.
class RowWriter {
 public:
  RowWriter(Connection& server, const ImportPlan& plan)
      : server_(server), plan_(plan), progress_("Importing", plan.entries.size()) {}

  Status write() {
    const Entries& entries = plan_.entries;
    // A ZADD of many members is as many submits in mode SET, for less work.
    const bool plain =
        plan_.mode == "set" && entries.times.empty() && !entries.metas.any() && plan_.board.cap == 0;
    for (size_t row = 0; row < entries.size() && !refusal_ && !server_.failed();) {
      row = plain ? send_zadd(row) : send_submit(row);
    }
    const Status sent = server_.drain();
    if (!sent.ok()) {
      return fail("{}; at least {} of {} were written", sent.error().message, written_, total());
    }
    if (!refusal_) return {};
    return fail(
        "{}. {} of {} were written: all before that line, and perhaps some after it, so there may be "
        "gaps up to line {}, the last that was sent",
        refusal_->message, written_, total(), plan_.sheet.lines[sent_ - 1]);
  }

 private:
  static constexpr size_t kZaddRows = 128;
  static constexpr size_t kZaddBytes = size_t{16} * 1024;

  // Each returns the first row that it did not send.
  size_t send_zadd(size_t first) {
    const Entries& entries = plan_.entries;
    Strings scores;
    size_t end = first;
    for (size_t bytes = 0; end < std::min(entries.size(), first + kZaddRows) && bytes < kZaddBytes; ++end) {
      scores.push_back(score_text(entries.fields, entries.score(end)));
      bytes += entries.members[end].size() + scores[end - first].size();
    }
    command_ = {"ZADD", plan_.key};
    for (size_t row = first; row < end; ++row) {
      command_.insert(command_.end(), {scores[row - first], entries.members[row]});
    }
    return send(first, end);
  }

  size_t send_submit(size_t row) {
    const Entries& entries = plan_.entries;
    const std::string score = score_text(entries.fields, entries.score(row));
    const std::string time = entries.times.empty() ? "" : exact_time(entries.times[row]);
    command_ = {"LB.SUBMIT", plan_.key, entries.members[row], score};
    if (plan_.mode != plan_.board.mode) command_.insert(command_.end(), {"MODE", plan_.mode});
    if (!time.empty()) command_.insert(command_.end(), {"AT", time});
    if (const auto meta = entries.metas[row]) command_.insert(command_.end(), {"META", *meta});
    return send(row, row + 1);
  }

  size_t send(uint32_t first, uint32_t end) {
    server_.send(command_, [this, first, end](const Reply& reply) {
      if (!reply.is_error()) {
        written_ += end - first;
        progress_.advance(end - first);
      } else if (!refusal_) {
        std::string_view cause = reply.text();
        if (cause.ends_with('.')) cause.remove_suffix(1);
        refusal_ = fail("the server refused line {}: {}", plan_.sheet.lines[first], cause);
      }
    });
    sent_ = end;
    return end;
  }

  std::string total() const { return counted(plan_.entries.size(), "row"); }

  Connection& server_;
  const ImportPlan& plan_;
  Progress progress_;
  Request command_;
  size_t sent_ = 0;
  size_t written_ = 0;
  std::optional<Error> refusal_;
};

std::string import_summary(const ImportPlan& plan, bool dry_run) {
  size_t repeats = 0;
  for (size_t row = 0; row < plan.first_rows.size(); ++row) repeats += plan.first_rows[row] != row ? 1 : 0;
  std::string origin = plan.board.exists ? "existing board" : "new board";
  if (!plan.board.exists && plan.board.template_glob)
    origin += " from the template " + quote(*plan.board.template_glob);
  return fmt::format("{} {} into {}: {}, {} (mode {}).\nFields: {} ({}).\n",
                     dry_run ? "Dry run: would import" : "Imported", counted(plan.entries.size(), "row"),
                     printable(quote(plan.key)), counted(plan.entries.size() - repeats, "member"),
                     counted(repeats, "repeat"), plan.mode, printable(fields_text(plan.entries.fields)),
                     printable(origin));
}

Status run_import(const Endpoint& endpoint, const ImportOptions& options) {
  auto server = Connection::open(endpoint);
  RANKD_TRY(server);
  const auto board = describe_board(*server, options.key);
  RANKD_TRY(board);
  if (board->is_view) return fail("{} is a view, which takes no writes", quote(options.key));
  RANKD_TRY(refuse_period_key(*server, options.key, *board));

  ImportPlan plan{.key = options.key,
                  .board = *board,
                  .mode = to_lower(options.mode.empty() ? board->mode : options.mode)};
  const auto in_file = [&](const Status& status) -> Status {
    if (status.ok()) return {};
    return fail("{}: {}. Nothing was written.", options.file, status.error().message);
  };
  RANKD_TRY(in_file(read_rows(plan, options)));
  RANKD_TRY(check_mode(plan.mode, plan.entries.fields.size()));
  RANKD_TRY(in_file(preflight(*server, plan)));

  // The file's order or its times break ties, whatever `default-ties` says.
  const std::string ties = plan.sheet.ties.value_or("first");
  if (!needs_board(*board) && ties != board->ties) {
    say(fmt::format("the board has TIES {}, so equal scores may not rank as in the file", board->ties));
  }
  warn_of_odd_members(plan);
  if (board->cap > 0) say(fmt::format("the board keeps only its best {}", counted(board->cap, "member")));
  if (!options.dry_run) {
    if (needs_board(*board)) {
      RANKD_TRY(
          server->call({"LB.CREATE", plan.key, "FIELDS", fields_text(plan.entries.fields), "TIES", ties}));
    }
    RANKD_TRY(RowWriter(*server, plan).write());
  }
  return print(import_summary(plan, options.dry_run));
}

}  // namespace

void add_import_command(CommandLine& command_line) {
  const auto options = std::make_shared<ImportOptions>();
  OptionList list =
      command_line.add("import", "Submit the rows of a CSV or JSON Lines file to a board",
                       [options](const Endpoint& rankd) { return run_import(rankd, *options); });
  SheetOptions& sheet = options->sheet;
  list.argument("KEY", options->key, "The board, which is made if it is missing");
  list.argument("FILE", options->file, "The file, or - for standard input");
  list.text("--member", "COL", sheet.member, "The column of members");
  list.text("--score", "COL[:TYPE][:asc],...", sheet.score,
            "The columns of the score, the most important first");
  list.text("--time", "COL", sheet.time, "The column of times; without it, file order breaks ties");
  list.text("--meta", "COL", sheet.meta, "The column of metadata");
  list.text("--mode", "MODE", options->mode,
            "set, best, add, or a list such as add,max (default: the board's)");
  const auto store_delimiter = [&sheet](const std::string& word) -> Status {
    const bool tab = word == "\\t" || equals_ignoring_case(word, "tab");
    if (!tab && (word.size() != 1 || word.find_first_of("\"\r\n") == 0)) {
      return fail("it must be 'tab' or one character, and not a quote");
    }
    sheet.delimiter = tab ? '\t' : word[0];
    return {};
  };
  list.parsed("--delimiter", "C", store_delimiter, "What separates cells (default: , ; tab or |)");
  list.choice<char>("--decimal", sheet.decimal_mark, {{"point", '.'}, {"comma", ','}},
                    "The decimal mark, where 1,234 could be read both ways");
  list.choice<DateOrder>("--date-order", sheet.date_order,
                         {{"dmy", DateOrder::kDayFirst}, {"mdy", DateOrder::kMonthFirst}},
                         "How to read a date such as 03/04/2026");
  list.choice<TimeUnit>("--time-unit", sheet.time_unit,
                        {{"s", TimeUnit::kSeconds},
                         {"ms", TimeUnit::kMilliseconds},
                         {"us", TimeUnit::kMicroseconds},
                         {"ns", TimeUnit::kNanoseconds}},
                        "The unit of Unix times, where their size does not show it");
  list.flag("--dry-run", options->dry_run, "Check the file and write nothing");
  list.footer(
      "Examples:\n"
      "  rankctl import league seasons.csv --member team --score points,goal_difference --mode add\n"
      "  rankctl import laps laps.csv --member driver --score seconds:asc --time date --mode best\n"
      "  rankctl import copy exported.jsonl");
}

}  // namespace rankd::rankctl
