// Commands that make one board of several: unions, intersections, differences and views.

#include "commands/boards.h"
#include "commands/families.h"
#include "rankd/keyspace/key_edits.h"

namespace rankd::commands {
namespace {

using ranking::Aggregate;
using Boards = std::vector<const ranking::Board*>;

enum class Operation : uint8_t { kUnion, kIntersection, kDifference };

// `numkeys key [key ...] [WEIGHTS weight [weight ...]] [AGGREGATE SUM|MIN|MAX]`
struct Sources {
  void read_keys(Arguments& args) {
    const int64_t count = args.integer();
    if (count < 1)
      args.fail(fail("at least 1 input key is needed for '{}' command", to_lower(args.all()[0])));
    keys = args.keys(count);
  }

  // Returns false at an argument that it cannot take, and leaves that to be refused.
  bool read_option(Arguments& args) {
    if (args.remaining() > keys.size() && args.take("WEIGHTS")) {
      weights.resize(keys.size());
      for (double& weight : weights) weight = args.real("weight value is not a float");
    } else if (args.remaining() > 1 && args.take("AGGREGATE")) {
      if (args.take("MIN")) {
        aggregate = Aggregate::kMin;
      } else if (args.take("MAX")) {
        aggregate = Aggregate::kMax;
      } else if (args.take("SUM")) {
        aggregate = Aggregate::kSum;
      } else {
        return false;
      }
    } else {
      return false;
    }
    return true;
  }

  // A missing key is null, and so has no say in whether the sources combine exactly.
  Result<Boards> read_boards(Call& call) const {
    RANKD_TRY(call.args.finish());
    Boards boards;
    for (const std::string_view key : keys) {
      const auto reading = read_key(call, key);
      RANKD_TRY(reading);
      boards.push_back(reading->stored);
    }
    return boards;
  }

  Result<ranking::EntryList> combine(Operation operation, const ranking::Schema& target,
                                     const Boards& boards) const {
    const std::span all(boards);
    if (operation == Operation::kDifference)
      return ranking::Combination(target, all.first(1)).subtract(all.subspan(1));
    const ranking::Combination combination(target, all, weights, aggregate);
    return operation == Operation::kUnion ? combination.unite() : combination.intersect();
  }

  Request keys;
  std::vector<double> weights;
  Aggregate aggregate = Aggregate::kSum;
};

// With no destination, the result has the sources' fields if they can combine exactly.
const ranking::Schema& result_schema(const Call& call, std::span<const ranking::Board* const> boards,
                                     bool weighted) {
  const ranking::Schema& plain = *call.keyspace.defaults().plain()->schema;
  const ranking::Schema* shared = nullptr;
  for (const ranking::Board* const board : boards) {
    if (board == nullptr) continue;
    if (shared == nullptr) shared = &board->schema();
    if (weighted || !board->schema().same_fields(*shared)) return plain;
  }
  return shared != nullptr ? *shared : plain;
}

template <Operation kOperation>
Status zcombine(Call& call) {
  Sources sources;
  sources.read_keys(call.args);
  bool with_scores = false;
  while (call.args.take("WITHSCORES", with_scores) ||
         (kOperation != Operation::kDifference && sources.read_option(call.args))) {
  }
  const auto boards = sources.read_boards(call);
  RANKD_TRY(boards);
  const auto scored = std::span(*boards).first(kOperation == Operation::kDifference ? 1 : boards->size());
  const auto entries =
      sources.combine(kOperation, result_schema(call, scored, !sources.weights.empty()), *boards);
  RANKD_TRY(entries);
  MemberList list(call.reply, entries->schema(), MemberList::style(with_scores), entries->size());
  entries->in_order([&](size_t i) { list.add(entries->member(i), entries->key(i)[0]); });
  return {};
}

template <Operation kOperation>
Status zcombinestore(Call& call) {
  const auto destination = call.args.key();
  Sources sources;
  sources.read_keys(call.args);
  while (kOperation != Operation::kDifference && sources.read_option(call.args)) {
  }
  const auto boards = sources.read_boards(call);
  RANKD_TRY(boards);
  auto edit = edit_key(call, destination);
  RANKD_TRY(edit);
  RANKD_TRY(edit->require_single("store into"));
  return store_and_count(call, *edit, sources.combine(kOperation, edit->schema(), *boards));
}

Status zintercard(Call& call) {
  Sources sources;
  sources.read_keys(call.args);
  int64_t limit = 0;
  while (call.args.remaining() > 1 && call.args.take("LIMIT"))
    limit = call.args.at_least(0, "LIMIT can't be negative");
  const auto boards = sources.read_boards(call);
  RANKD_TRY(boards);
  call.reply.integer(static_cast<int64_t>(ranking::count_shared(*boards, limit != 0 ? limit : SIZE_MAX)));
  return {};
}

Status lb_view(Call& call) {
  const auto key = call.args.key();
  Sources sources;
  if (const auto count = parse_integer(call.args.peek());
      count >= static_cast<int64_t>(call.args.remaining())) {
    return fail("syntax error: numkeys is {}, but only {} arguments follow", *count,
                call.args.remaining() - 1);
  }
  sources.read_keys(call.args);
  while (sources.read_option(call.args)) {
  }
  if (!call.args.done()) {
    return fail("syntax error at {}: expected WEIGHTS and {} numbers, or AGGREGATE SUM, MIN or MAX",
                quote(call.args.peek()), sources.keys.size());
  }
  RANKD_TRY(call.args.status());
  RANKD_TRY(keyspace::declare_view(database_of(call), key, sources.keys, sources.weights, sources.aggregate));
  call.reply.ok();
  return {};
}

constexpr Command kCombineCommands[] = {
    {"zunion", -3, kRead, kCountedKeys, zcombine<Operation::kUnion>,
     "numkeys key [key ...] [WEIGHTS weight [weight ...]] [AGGREGATE <SUM | MIN | MAX>] [WITHSCORES]",
     "Gives the union of boards."},
    {"zunionstore", -4, kWrite | kGrows, kKeyThenCounted, zcombinestore<Operation::kUnion>,
     "destination numkeys key [key ...] [WEIGHTS weight [weight ...]] [AGGREGATE <SUM | MIN | MAX>]",
     "Stores the union of boards, carrying times over."},
    {"zinter", -3, kRead, kCountedKeys, zcombine<Operation::kIntersection>,
     "numkeys key [key ...] [WEIGHTS weight [weight ...]] [AGGREGATE <SUM | MIN | MAX>] [WITHSCORES]",
     "Gives the intersection of boards."},
    {"zinterstore", -4, kWrite | kGrows, kKeyThenCounted, zcombinestore<Operation::kIntersection>,
     "destination numkeys key [key ...] [WEIGHTS weight [weight ...]] [AGGREGATE <SUM | MIN | MAX>]",
     "Stores the intersection of boards, carrying times over."},
    {"zintercard", -3, kRead, kCountedKeys, zintercard, "numkeys key [key ...] [LIMIT limit]",
     "Counts the members that all the boards have."},
    {"zdiff", -3, kRead, kCountedKeys, zcombine<Operation::kDifference>, "numkeys key [key ...] [WITHSCORES]",
     "Gives the members of the first board that no other has."},
    {"zdiffstore", -4, kWrite | kGrows, kKeyThenCounted, zcombinestore<Operation::kDifference>,
     "destination numkeys key [key ...]", "Stores the entries of the first board that no other has."},
};

constexpr Command kViewCommands[] = {
    {"lb.view", -4, kWrite | kGrows, kKeyThenCounted, lb_view,
     "key numkeys source [source ...] [WEIGHTS weight [weight ...]] [AGGREGATE <SUM | MIN | MAX>]",
     "Makes a read-only board that always holds what ZUNIONSTORE would store."},
};

}  // namespace

Family combine_family() { return {"Sorted sets", "sorted-set", kCombineCommands}; }
Family view_family() { return {"Leaderboards", "leaderboard", kViewCommands}; }

}  // namespace rankd::commands
