#include <CLI/CLI.hpp>
#include <csignal>
#include <cstdlib>
#include <limits>

#include "rankd/base/number.h"
#include "rankd/base/text.h"
#include "rankd/rankctl/commands.h"
#include "rankd/rankctl/console.h"
#include "rankd/rankctl/unicode.h"

namespace rankd::rankctl {
namespace {

constexpr int kFailed = 1;
constexpr int kBadUsage = 2;

std::string environment(const char* name) {
  const char* const value = std::getenv(name);
  return value == nullptr ? "" : value;
}

// Adds an option that takes one of a few words, in any case, and stores what that word stands for.
template <typename Target, typename Meaning>
void add_choice(CLI::App& command, const std::string& name, Target& target,
                const std::vector<std::pair<std::string, Meaning>>& choices, const std::string& help) {
  std::string words;
  for (const auto& choice : choices) words += (words.empty() ? "" : "|") + choice.first;
  const auto store = [=, &target](const std::string& word) {
    for (const auto& choice : choices) {
      if (!equals_ignoring_case(word, choice.first)) continue;
      target = choice.second;
      return;
    }
    throw CLI::ValidationError(name, quote(word) + " is not one of " + words);
  };
  command.add_option_function<std::string>(name, store, help)->type_name(words);
}

// CLI11's own integers read 010 as eight, and -1 as a huge count.
template <typename Target>
void add_integer(CLI::App& command, const std::string& name, Target& target, int64_t least, int64_t most,
                 const std::string& help) {
  const auto store = [=, &target](const std::string& word) {
    const auto value = parse_integer(word);
    if (!value || *value < least || *value > most) {
      throw CLI::ValidationError(name,
                                 fmt::format("{} is not a number from {} to {}", quote(word), least, most));
    }
    target = *value;
  };
  command.add_option_function<std::string>(name, store, fmt::format("{} (default {})", help, target))
      ->type_name("N");
}

void add_ranks(CLI::App& command, std::string& ranks) {
  add_choice<std::string, std::string>(
      command, "--ranks", ranks, {{"strict", "strict"}, {"competition", "competition"}, {"dense", "dense"}},
      "How ties rank: 1 2 3 4 (default), 1 2 2 4 or 1 2 2 3");
}

void add_time_unit(CLI::App& command, std::optional<TimeUnit>& unit, const std::string& help) {
  add_choice<std::optional<TimeUnit>, TimeUnit>(command, "--time-unit", unit,
                                                {{"s", TimeUnit::kSeconds},
                                                 {"ms", TimeUnit::kMilliseconds},
                                                 {"us", TimeUnit::kMicroseconds},
                                                 {"ns", TimeUnit::kNanoseconds}},
                                                help);
}

CLI::App& add_top(CLI::App& app, TopOptions& options) {
  CLI::App& command = *app.add_subcommand("top", "Show the best of a board as a table");
  command.add_option("KEY", options.key, "The board")->required();
  add_integer(command, "-n", options.count, 1, std::numeric_limits<uint32_t>::max(), "How many rows");
  add_ranks(command, options.ranks);
  CLI::Option* const watch =
      command.add_flag("--watch", options.watch, "Redraw it and mark who moved, until Ctrl-C");
  const auto store_interval = [&options](const std::string& word) {
    options.interval_seconds = parse_double(word).value_or(0);
    if (options.interval_seconds < 0.01 || options.interval_seconds > 3600) {
      throw CLI::ValidationError("--interval", quote(word) + " is not a number from 0.01 to 3600");
    }
  };
  command
      .add_option_function<std::string>("--interval", store_interval, "The time between looks (default 1)")
      ->type_name("SECONDS")
      ->needs(watch);
  command.footer("Example:\n  rankctl top game@week -n 20 --ranks dense --watch");
  return command;
}

CLI::App& add_import(CLI::App& app, ImportOptions& options) {
  CLI::App& command = *app.add_subcommand("import", "Submit the rows of a CSV or JSON Lines file to a board");
  SheetOptions& sheet = options.sheet;
  command.add_option("KEY", options.key, "The board, which is made if it is missing")->required();
  command.add_option("FILE", options.file, "The file, or - for standard input")->required();
  command.add_option("--member", sheet.member, "The column of members")->type_name("COL");
  command.add_option("--score", sheet.score, "The columns of the score, the most important first")
      ->type_name("COL[:TYPE][:asc],...");
  command.add_option("--time", sheet.time, "The column of times; without it, file order breaks ties")
      ->type_name("COL");
  command.add_option("--meta", sheet.meta, "The column of metadata")->type_name("COL");
  command
      .add_option("--mode", options.mode, "set, best, add, or a list such as add,max (default: the board's)")
      ->type_name("MODE");
  const auto store_delimiter = [&sheet](const std::string& word) {
    const bool tab = word == "\\t" || equals_ignoring_case(word, "tab");
    if (!tab && (word.size() != 1 || word.find_first_of("\"\r\n") == 0)) {
      throw CLI::ValidationError("--delimiter", "it must be 'tab' or one character, and not a quote");
    }
    sheet.delimiter = tab ? '\t' : word[0];
  };
  command
      .add_option_function<std::string>("--delimiter", store_delimiter,
                                        "What separates cells (default: , ; tab or |)")
      ->type_name("C");
  add_choice<std::optional<char>, char>(command, "--decimal", sheet.decimal_mark,
                                        {{"point", '.'}, {"comma", ','}},
                                        "The decimal mark, where 1,234 could be read both ways");
  add_choice<std::optional<DateOrder>, DateOrder>(
      command, "--date-order", sheet.date_order,
      {{"dmy", DateOrder::kDayFirst}, {"mdy", DateOrder::kMonthFirst}},
      "How to read a date such as 03/04/2026");
  add_time_unit(command, sheet.time_unit, "The unit of Unix times, where their size does not show it");
  command.add_flag("--dry-run", options.dry_run, "Check the file and write nothing");
  command.footer(
      "Examples:\n"
      "  rankctl import league seasons.csv --member team --score points,goal_difference --mode add\n"
      "  rankctl import laps laps.csv --member driver --score seconds:asc --time date --mode best\n"
      "  rankctl import copy exported.jsonl");
  return command;
}

CLI::App& add_export(CLI::App& app, ExportOptions& options) {
  CLI::App& command = *app.add_subcommand("export", "Print a whole board in a form that import reads back");
  command.add_option("KEY", options.key, "The board")->required();
  add_ranks(command, options.ranks);
  add_choice<std::string, std::string>(command, "--format", options.format,
                                       {{"csv", "csv"}, {"jsonl", "jsonl"}}, "CSV (default) or JSON Lines");
  command.footer("Example:\n  rankctl export game@month:-1 --ranks competition > last-month.csv");
  return command;
}

void add_migrate(CLI::App& app, MigrateOptions& options) {
  CLI::App& command = *app.add_subcommand("migrate", "Copy sorted sets from a live Redis or Valkey");
  command.add_option("--from", options.url, "redis://[user:password@]host:port[/db]")
      ->type_name("URL")
      ->required();
  command.add_option("--match", options.glob, "Only the keys that match")->type_name("GLOB");
  command.add_option("--places", options.places, "Take packed scores apart into int fields")
      ->type_name("NAME=VALUE,...");
  command.add_option("--time-max", options.time_max, "The place named time holds N - t")->type_name("N");
  add_time_unit(command, options.time_unit, "The unit of N and t: s for seconds (default ms)");
  command.add_flag("--replace", options.replace, "Replace the boards that rankd already has");
  command.add_flag("--dry-run", options.dry_run, "Read and check everything, and write nothing");
  command.footer(
      "The source's password may be in RANKD_FROM_PASSWORD instead of the URL.\n\n"
      "Examples:\n"
      "  rankctl migrate --from redis://localhost:6380 --match 'scores:*'\n"
      "  level * 10^13 + (9999999999999 - t):  --places level=1e13,time=1 --time-max 9999999999999\n"
      "  volume + (1 - t / 10^13):             --places volume=1,time=1e-13 --time-max 1e13\n"
      "  a << 16 | b << 8 | c:                 --places a=65536,b=256,c=1");
}

int run(int argc, char** argv) {
  Endpoint endpoint{.password = environment("RANKD_PASSWORD")};
  TopOptions top;
  ImportOptions import_options;
  ExportOptions export_options;
  MigrateOptions migrate{.password = environment("RANKD_FROM_PASSWORD")};

  CLI::App app("Watches rankd's boards, and moves them in and out.", "rankctl");
  app.fallthrough();
  app.require_subcommand(0, 1);
  app.set_version_flag("--version", "rankctl " RANKD_VERSION);
  app.add_option("--host", endpoint.host, "rankd's host (default 127.0.0.1)")->type_name("HOST");
  add_integer(app, "--port", endpoint.port, 1, 65535, "rankd's port");
  add_integer(app, "--db", endpoint.db, 0, std::numeric_limits<int>::max(), "The database");
  const CLI::App& top_command = add_top(app, top);
  const CLI::App& import_command = add_import(app, import_options);
  const CLI::App& export_command = add_export(app, export_options);
  add_migrate(app, migrate);
  app.footer(
      "The password is taken from RANKD_PASSWORD. Each command has its own --help.\n\n"
      "Example:\n  rankctl --port 6380 top game");
  try {
    app.parse(argc, argv);
    if (app.get_subcommands().empty()) throw CLI::RequiredError("A command (top, import, export or migrate)");
  } catch (const CLI::ParseError& error) {
    if (error.get_exit_code() == 0) return app.exit(error);
    say(hide_credentials(error.what()) + "; see --help");
    return kBadUsage;
  }

  const Status status = top_command      ? run_top(endpoint, top)
                        : import_command ? run_import(endpoint, import_options)
                        : export_command ? run_export(endpoint, export_options)
                                         : run_migrate(endpoint, migrate);
  if (status.ok()) return 0;
  if (status.error().code != kReaderGone) say(status.error().message);
  return kFailed;
}

}  // namespace
}  // namespace rankd::rankctl

int main(int argc, char** argv) {
  rankd::rankctl::use_utf8();
  // A lost connection is reported like any other error.
  std::signal(SIGPIPE, SIG_IGN);
  try {
    return rankd::rankctl::run(argc, argv);
  } catch (const std::bad_alloc&) {
    rankd::rankctl::say("out of memory");
  } catch (const std::exception& error) {
    rankd::rankctl::say(error.what());
  }
  return rankd::rankctl::kFailed;
}
