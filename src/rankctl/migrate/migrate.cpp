#include <fmt/format.h>

#include <algorithm>

#include "rankd/base/number.h"
#include "rankd/base/text.h"
#include "rankd/rankctl/boards/times.h"
#include "rankd/rankctl/client/board_info.h"
#include "rankd/rankctl/commands.h"
#include "rankd/rankctl/migrate/places.h"
#include "rankd/rankctl/migrate/source.h"
#include "rankd/rankctl/migrate/staging.h"
#include "rankd/rankctl/terminal/console.h"

namespace rankd::rankctl {
namespace {

struct Shape {
  ranking::Schema schema;
  size_t cap = 0;
  bool has_periods = false;
};

Status append_score(Entries& entries, std::string_view text) {
  const auto score = entries.schema.parse_score(text);
  RANKD_TRY(score);
  entries.scores.insert(entries.scores.end(), score->begin(), score->end());
  return {};
}

struct MigrateOptions {
  std::string url;
  std::string password;  // for a URL that has none
  std::string glob = "*";
  std::string places;
  std::string time_max;
  std::optional<TimeUnit> time_unit;
  bool replace = false;
  bool dry_run = false;
};

// Small sets travel together, to save round trips. A larger one travels alone.
constexpr size_t kBatchSets = 500;
constexpr size_t kBatchMembers = 10'000;

// Tells one running server from another. Empty if it will not say.
std::string run_id(Connection& connection) {
  const auto info = connection.call({"INFO", "server"});
  for (const std::string_view line : split(info.ok() ? info->text() : "", '\n')) {
    if (line.starts_with("run_id:")) return std::string(line);
  }
  return "";
}

// Just before the server's present, so that whoever reaches a score later ranks behind.
Result<Nanos> arrival_time(Connection& server) {
  const auto reply = server.call({"TIME"});
  RANKD_TRY(reply);
  const auto seconds = parse_integer((*reply)[0].text());
  const auto microseconds = parse_integer((*reply)[1].text());
  if (!seconds || !microseconds) return fail("the server did not tell its time");
  return *seconds * kSecond + *microseconds * 1000 - 1;
}

class Migration {
 public:
  Migration(Connection& source, Connection& server, const MigrateOptions& options,
            std::optional<Places> places, Nanos arrival)
      : source_(source), server_(server), options_(options), places_(std::move(places)), arrival_(arrival) {}

  Status run() {
    const auto limit = MemberLimit::ask(server_);
    RANKD_TRY(limit);
    member_limit_ = *limit;
    auto listing = list_sorted_sets(source_, options_.glob);
    RANKD_TRY(listing);
    RANKD_TRY(copy_all(listing->sets));
    RANKD_TRY(print(fmt::format("{} {} with {}; skipped {} of other types.\n",
                                options_.dry_run ? "Dry run: would copy" : "Copied",
                                counted(copied_.size(), "sorted set"), counted(members_, "member"),
                                counted(listing->other_keys, "key"))));
    if (imprecise_ > 0) {
      say(fmt::format("warning: {} too large for a double to have kept the last place",
                      counted(imprecise_, "score") + (imprecise_ == 1 ? " is" : " are")));
    }
    if (early_ > 0) {
      say(fmt::format("warning: {} before March 1973; check --time-max, and give --time-unit s for seconds",
                      counted(early_, "unpacked time") + (early_ == 1 ? " is" : " are")));
    }
    if (late_ > 0) {
      say(fmt::format("warning: {} in the future; check --time-max and --time-unit",
                      counted(late_, "unpacked time") + (late_ == 1 ? " is" : " are")));
    }
    if (!options_.dry_run) RANKD_TRY(compare_counts());
    if (refused_ > 0)
      return fail("{} of {} could not be copied", refused_, counted(listing->sets.size(), "sorted set"));
    return {};
  }

 private:
  Status copy_all(std::span<const ListedSet> sets) {
    size_t total = 0;
    for (const ListedSet& set : sets) total += set.members;
    Progress progress("Copying", total);
    while (!sets.empty()) {
      size_t count = 1;
      size_t members = sets[0].members;
      while (count < std::min(sets.size(), kBatchSets) && members + sets[count].members <= kBatchMembers) {
        members += sets[count++].members;
      }
      RANKD_TRY(copy_batch(sets.first(count)));
      sets = sets.subspan(count);
      progress.advance(members);
    }
    return {};
  }

  Status copy_batch(std::span<const ListedSet> listed) {
    std::vector<Reply> infos;  // of each key, and of its scratch key
    const auto keep = [&](const Reply& reply) { infos.push_back(reply); };
    for (const ListedSet& set : listed) {
      server_.send({"LB.INFO", set.key}, keep);
      server_.send({"LB.INFO", set.key + suffix_}, keep);
    }
    RANKD_TRY(server_.drain());

    std::vector<StagedBoard> boards;
    std::vector<ListedSet> wanted;
    std::vector<Shape> shapes;
    for (size_t i = 0; i < listed.size(); ++i) {
      StagedBoard board{.key = listed[i].key, .scratch_key = listed[i].key + suffix_};
      auto shape = shape_board(board, infos[2 * i], infos[2 * i + 1]);
      if (!shape.ok()) {
        report_refusal(board.key, shape.error());
        continue;
      }
      boards.push_back(std::move(board));
      wanted.push_back(listed[i]);
      shapes.push_back(std::move(*shape));
    }

    auto sets = read_sorted_sets(source_, wanted);
    RANKD_TRY(sets);
    for (size_t i = 0; i < boards.size(); ++i) {
      const Status filled = fill_board(boards[i], shapes[i], std::move((*sets)[i]));
      if (!filled.ok()) boards[i].refusal = filled.error();
    }
    std::erase_if(boards, [](const StagedBoard& board) {
      if (board.entries.size() == 0) say(quote(board.key) + " expired or was deleted before it was copied");
      return board.entries.size() == 0;
    });
    if (!options_.dry_run) RANKD_TRY(install_boards(server_, boards, options_.replace));
    for (const StagedBoard& board : boards) record(board);
    return {};
  }

  // Decides what kind of board the key is to be, and how the scratch key becomes one.
  Result<Shape> shape_board(StagedBoard& board, const Reply& key_info, const Reply& scratch_info) const {
    const auto target = BoardInfo::parse(key_info);
    RANKD_TRY(target);
    RANKD_TRY(require_writable(board.key, *target));
    const auto scratch = BoardInfo::parse(scratch_info);
    RANKD_TRY(scratch);
    if (target->exists() && !options_.replace) return fail("rankd already has it; --replace replaces it");

    if (places_ && !target->has("template")) {
      board.options = {"FIELDS", fields_text(places_->fields())};
      if (places_->has_time()) board.options.insert(board.options.end(), {"TIES", "FIRST"});
      return Shape{*ranking::Schema::parse(board.options[1], ranking::Ties::kFirst)};
    }
    const bool same_template = target->text("template") == scratch->text("template");
    const BoardInfo& shape = same_template ? *scratch : *target;
    for (const char* option : {"fields", "ties", "mode", "cap", "dedupe", "periods", "tz", "daystart",
                               "weekstart", "grace", "keep"}) {
      if (!same_template && shape.has(option))
        board.options.insert(board.options.end(), {option, shape.text(option)});
    }
    if (const size_t parts = places_ ? places_->fields().size() : 1;
        parts != shape.schema().fields().size()) {
      return fail("its scores have {}, but its template's fields are {}", counted(parts, "part"),
                  shape.schema().fields_text());
    }
    return Shape{shape.schema(), static_cast<size_t>(shape.number("cap").value_or(0)), shape.has("periods")};
  }

  Status fill_board(StagedBoard& board, const Shape& shape, SortedSet set) {
    Entries& entries = board.entries;
    entries = {.schema = shape.schema, .members = std::move(set.members)};
    for (size_t row = 0; row < entries.size(); ++row) {
      Status added = member_limit_.check(entries.members[row]);
      if (added.ok()) added = add_score(entries, set.scores[row]);
      if (!added.ok()) return fail("member {}: {}", quote(entries.members[row]), added.error().message);
    }
    board.deadline = set.deadline;
    const bool capped = shape.cap > 0 && shape.cap < entries.size();
    if (capped) say(fmt::format("{} keeps only its best {}", quote(board.key), counted(shape.cap, "member")));
    // With periods, the key shows only those entries whose times are in the current one.
    if (!shape.has_periods) board.expected_members = capped ? shape.cap : entries.size();
    return {};
  }

  Status add_score(Entries& entries, double score) {
    if (!places_) {
      entries.times.push_back(arrival_);
      return append_score(entries, double_text(score));
    }
    const auto parts = places_->unpack(score);
    RANKD_TRY(parts);
    imprecise_ += parts->imprecise ? 1 : 0;
    early_ += parts->time && *parts->time < kNearEpoch ? 1 : 0;
    // A day's slack, since the source may be in use and its writers' clocks may be off.
    late_ += parts->time && !parts->imprecise && *parts->time > arrival_ + kDay ? 1 : 0;
    entries.times.push_back(parts->time.value_or(arrival_));
    // By way of text, since a template's fields may have other types.
    return append_score(entries, fmt::format("{}", fmt::join(parts->values, "#")));
  }

  void record(const StagedBoard& board) {
    if (board.refusal) return report_refusal(board.key, *board.refusal);
    copied_.push_back({board.key, board.entries.size()});
    members_ += board.entries.size();
  }

  void report_refusal(std::string_view key, const Error& cause) {
    ++refused_;
    say(fmt::format("{} is not copied: {}", quote(key), cause.message));
  }

  // Each copy was counted against what was read. This counts what was read against the source.
  Status compare_counts() {
    std::vector<ListedSet> now = copied_;
    RANKD_TRY(count_members(source_, now));
    size_t changed = 0;
    for (size_t i = 0; i < now.size(); ++i) {
      if (now[i].members == copied_[i].members) continue;
      ++changed;
      say(fmt::format("warning: {} changed at the source: the copy has {}, and the source now has {}",
                      quote(now[i].key), counted(copied_[i].members, "member"), now[i].members));
    }
    if (changed > 0) say("for an exact copy, stop the writers and run this again with --replace");
    return changed == 0 && !now.empty() ? print("The member counts match the source's.\n") : Status();
  }

  Connection& source_;
  Connection& server_;
  const MigrateOptions& options_;
  const std::optional<Places> places_;
  const Nanos arrival_;
  const std::string suffix_ = scratch_suffix();
  MemberLimit member_limit_;

  std::vector<ListedSet> copied_;
  size_t members_ = 0;
  size_t imprecise_ = 0;
  size_t early_ = 0;
  size_t late_ = 0;
  size_t refused_ = 0;
};

Result<std::optional<Places>> places_of(const MigrateOptions& options) {
  if (options.time_unit && options.time_max.empty()) return fail("--time-unit needs --time-max");
  if (options.places.empty()) {
    if (!options.time_max.empty()) return fail("--time-max needs --places");
    return std::optional<Places>();
  }
  auto places =
      Places::parse(options.places, options.time_max, options.time_unit.value_or(TimeUnit::kMilliseconds));
  RANKD_TRY(places);
  return std::optional(std::move(*places));
}

Status run_migrate(const Endpoint& endpoint, const MigrateOptions& options) {
  auto origin = parse_url(options.url);
  RANKD_TRY(origin);
  if (origin->password.empty()) origin->password = options.password;
  const auto places = places_of(options);
  RANKD_TRY(places);

  auto source = Connection::open(*origin);
  RANKD_TRY(source);
  auto server = Connection::open(endpoint);
  RANKD_TRY(server);
  if (const std::string id = run_id(*source);
      !id.empty() && id == run_id(*server) && origin->db == endpoint.db) {
    return fail("{} is both the source and the destination; name rankd with --host and --port",
                origin->address());
  }
  // Whatever is wrong with the destination as a whole shows here, once.
  RANKD_TRY(describe_board(*server, scratch_suffix()));
  const auto arrival = arrival_time(*server);
  RANKD_TRY(arrival);
  return Migration(*source, *server, options, *places, *arrival).run();
}

}  // namespace

void add_migrate_commands(CommandLine& command_line) {
  const auto options = std::make_shared<MigrateOptions>();
  options->password = environment("RANKD_FROM_PASSWORD");
  OptionList list =
      command_line.add("migrate", "Copy sorted sets from a live Redis or Valkey",
                       [options](const Endpoint& rankd) { return run_migrate(rankd, *options); });
  list.text("--from", "URL", options->url, "redis://[user:password@]host:port[/db]");
  list.require("--from");
  list.text("--match", "GLOB", options->glob, "Only the keys that match");
  list.text("--places", "NAME=VALUE,...", options->places, "Take packed scores apart into int fields");
  list.text("--time-max", "N", options->time_max, "The place named time holds N - t");
  list.choice<TimeUnit>("--time-unit", options->time_unit,
                        {{"s", TimeUnit::kSeconds},
                         {"ms", TimeUnit::kMilliseconds},
                         {"us", TimeUnit::kMicroseconds},
                         {"ns", TimeUnit::kNanoseconds}},
                        "The unit of N and t: s for seconds (default ms)");
  list.flag("--replace", options->replace, "Replace the boards that rankd already has");
  list.flag("--dry-run", options->dry_run, "Read and check everything, and write nothing");
  list.footer(
      "The source's password may be in RANKD_FROM_PASSWORD instead of the URL.\n\n"
      "Examples:\n"
      "  rankctl migrate --from redis://localhost:6380 --match 'scores:*'\n"
      "  level * 10^13 + (9999999999999 - t):  --places level=1e13,time=1 --time-max 9999999999999\n"
      "  volume + (1 - t / 10^13):             --places volume=1,time=1e-13 --time-max 1e13\n"
      "  a << 16 | b << 8 | c:                 --places a=65536,b=256,c=1");
}

}  // namespace rankd::rankctl
