// LB. commands that declare and describe boards.

#include "commands/boards.h"
#include "commands/families.h"

namespace rankd::commands {
namespace {

using keyspace::Options;
using keyspace::PeriodKind;
using keyspace::Periods;

Status lb_create(Call& call) {
  auto edit = edit_key(call, call.args.key());
  RANKD_TRY(edit);
  auto options = Options::parse(call.args.texts(call.args.remaining()));
  RANKD_TRY(options);
  RANKD_TRY(edit->declare(std::move(*options)));
  call.reply.ok();
  return {};
}

Status lb_alter(Call& call) {
  const auto key = call.args.key();
  auto edit = edit_key(call, key);
  RANKD_TRY(edit);
  if (!edit->exists()) return fail("no such key {}: make the board with LB.CREATE", quote(key));
  const auto options = edit->options().altered(call.args.texts(call.args.remaining()));
  RANKD_TRY(options);
  edit->alter(*options);
  edit->finish();
  call.reply.ok();
  return {};
}

void write_options(resp::Writer& reply, const Options& options,
                   const std::vector<Options::Setting>& settings) {
  for (const auto& [name, value] : settings) {
    reply.bulk(to_lower(name));
    if (name == "CAP" || name == "KEEP") {
      reply.integer(name == "CAP" ? options.cap : options.keep);
    } else {
      reply.bulk(value);
    }
  }
  if (!options.periods.empty()) return;
  reply.bulk("periods");
  reply.null();
}

void write_view_definition(resp::Writer& reply, const keyspace::View& view) {
  constexpr std::string_view kAggregates[] = {"sum", "min", "max"};
  reply.bulk("sources");
  reply.array(view.sources().size());
  for (const std::string& source : view.sources()) reply.bulk(source);
  reply.bulk("weights");
  reply.array(view.weights().size());
  for (const double weight : view.weights()) reply.real(weight);
  reply.bulk("aggregate");
  reply.bulk(kAggregates[static_cast<size_t>(view.aggregate())]);
}

Status lb_info(Call& call) {
  const auto key = call.args.key();
  const auto reading = read_key(call, key);
  RANKD_TRY(reading);
  const Options& options = *reading->options;
  const ranking::Board& board = reading->board();
  const keyspace::Leaderboard* const owner = reading->owner;
  const keyspace::View* const view = owner != nullptr ? owner->view() : nullptr;
  const ranking::Index* const hidden = owner != nullptr ? owner->hidden_members() : nullptr;

  auto settings = options.settings();
  // A view's follow its sources.
  settings[0].value = board.schema().fields_text();
  settings[1].value = ranking::ties_text(board.schema().ties());
  const std::pair<std::string_view, size_t> counts[] = {
      {"declared", options.declared ? 1 : 0},
      {"members", board.ranked().size()},
      {"distinct-scores", board.ranked().distinct_scores()},
      {"hidden", hidden != nullptr ? hidden->size() : 0},
      {"bytes", database_of(call).bytes(key, *reading)},
      {"exists", owner != nullptr ? 1 : 0},
  };

  call.reply.map(settings.size() + (options.periods.empty() ? 1 : 0) + (view != nullptr ? 3 : 0) +
                 std::size(counts) + 1);
  write_options(call.reply, options, settings);
  if (view != nullptr) write_view_definition(call.reply, *view);
  for (const auto& [name, count] : counts) {
    call.reply.bulk(name);
    call.reply.integer(static_cast<int64_t>(count));
  }
  call.reply.bulk("template");
  const std::string* const glob = call.keyspace.defaults().template_for(key);
  glob != nullptr ? call.reply.bulk(*glob) : call.reply.null();
  return {};
}

// Returns how many rows it wrote: none for a board without ranked entries.
size_t write_period(resp::Writer& reply, const Periods& periods, PeriodKind kind, int64_t period,
                    const ranking::Board& board) {
  if (board.ranked().empty()) return 0;
  const calendar::Calendar& calendar = periods.calendar();
  reply.array(4);
  reply.bulk(kind.type == PeriodKind::kCalendar ? calendar.name(kind.unit, period) : kind.text());
  for (const int64_t edge : {period + 1 - std::max(kind.buckets, 1), period + 1}) {
    kind.type == PeriodKind::kAllTime ? reply.null()
                                      : reply.integer(to_millis(calendar.start(kind.unit, edge)));
  }
  reply.integer(static_cast<int64_t>(board.ranked().size()));
  return 1;
}

Status lb_periods(Call& call) {
  const auto key = call.args.key();
  const auto reading = read_key(call, key);
  RANKD_TRY(reading);
  if (reading->owner == nullptr) {
    const std::string_view kind = call.args.text();
    RANKD_TRY(PeriodKind::parse(kind));
    if (!reading->options->periods.empty()) RANKD_TRY(Periods(*reading->options).parse_kind(kind));
    call.reply.array(0);
    return {};
  }
  const Periods* const periods = reading->owner->periods();
  if (periods == nullptr) return fail("{} has no PERIODS, so no {}", quote(key), quote(call.args.text()));
  const auto kind = periods->parse_kind(call.args.text());
  RANKD_TRY(kind);

  const Periods::Series& series = periods->series()[*kind];
  const size_t mark = call.reply.mark();
  size_t rows = series.window
                    ? write_period(call.reply, *periods, series.kind, series.current, series.window->board())
                    : 0;
  for (auto period = series.boards.rbegin(); period != series.boards.rend(); ++period) {
    rows += write_period(call.reply, *periods, series.kind, period->first, period->second);
  }
  call.reply.array_since(mark, rows);
  return {};
}

constexpr Command kBoardCommands[] = {
    {"lb.create", -2, kWrite | kGrows | kFast, kOneKey, lb_create,
     "key [FIELDS fields] [TIES <FIRST | LAST | MEMBER>] [MODE mode] [CAP count] [DEDUPE duration] [PERIODS "
     "kinds] [TZ zone] [DAYSTART time] [WEEKSTART weekday] [GRACE duration] [KEEP count]",
     "Declares a board, or confirms that it has these options."},
    {"lb.alter", -2, kWrite, kOneKey, lb_alter,
     "key [CAP count] [DEDUPE duration] [GRACE duration] [KEEP count]",
     "Changes a board's options. 0 lifts CAP or KEEP."},
    {"lb.info", 2, kRead, kOneKey, lb_info, "key", "Gives a map of a board's options and sizes."},
    {"lb.periods", 3, kRead, kOneKey, lb_periods, "key kind",
     "Lists the periods of a kind that have members, newest first."},
};

}  // namespace

Family board_family() { return {"Leaderboards", "leaderboard", kBoardCommands}; }

}  // namespace rankd::commands
