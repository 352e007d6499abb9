#include "rankd/keyspace/edits/key_edits.h"

#include "rankd/keyspace/edits/free_parts.h"
#include "rankd/keyspace/views/declaration.h"
#include "rankd/keyspace/views/formulas.h"
#include "rankd/keyspace/views/view_room.h"
#include "rankd/keyspace/walk/describe.h"
#include "rankd/keyspace/walk/key_outline.h"

namespace rankd::keyspace {
namespace {

using Purpose = Database::Purpose;

// The annex of a board that has emptied goes too.
void drop(Database& database, std::string_view name) {
  if (database.keys().find(name) || database.annexes().find(name) != nullptr)
    database.commit(name, change::Drop{});
}

Status copy_key(Database& source, std::string_view from, Database& target, std::string_view to) {
  // As changes, a key takes less than twice what it does in memory.
  RANKD_TRY(source.common().journal.reserve(2 * bytes_of(source, from)));
  drop(target, to);
  return describe_key(source, from, [&](const Change& change) {
    target.commit(to, change);
    return Status();
  });
}

// Without formulas, it has the first source's schema if they can all combine exactly, and otherwise a float.
Result<Options> view_options(Database& database, const ViewDefinition& definition) {
  const Options& plain = *database.common().defaults.plain();
  std::optional<ranking::Schema> schema;
  bool exact = definition.weights.empty();
  for (const std::string& source : definition.sources) {
    const auto reading = database.read(source, Purpose::kWriting);
    if (!reading.ok() && reading.error().prefix != wrong_type().prefix) return reading.error();
    const ranking::Schema& fields =
        reading.ok() ? reading->board().schema() : *database.common().defaults.options_for(source)->schema;
    if (!schema) schema = fields;
    exact = exact && fields.same_fields(*schema);
  }
  if (!definition.fields.empty()) {
    schema = ranking::Schema(definition.fields, schema->ties());
  } else if (!exact) {
    schema = *plain.schema;
  }
  Options options(*schema);
  options.declared = true;
  return options;
}

// Only a source that is there can say which names it offers.
Status check_expressions(Database& database, const ViewDefinition& definition) {
  for (const std::string& source : definition.sources) RANKD_TRY(database.read(source, Purpose::kWriting));
  // Catching up with one source can spoil the reading of another, so these come afterwards.
  std::vector<Reading> readings;
  for (const std::string& source : definition.sources) {
    const auto reading = database.locate(source);
    RANKD_TRY(reading);
    if (reading->value == nullptr) {
      return fail(Code::kNotFound, "no such key {}: FORMULA and WHERE need their sources to exist",
                  quote(source));
    }
    readings.push_back(*reading);
  }
  RANKD_TRY(Formulas::compile(definition, readings));
  return {};
}

Status require_same_view(const ViewDefinition& have, const ViewDefinition& wanted) {
  if (have.sources != wanted.sources) return fail(Code::kConflict, "the view exists with other sources");
  if (have.weights != wanted.weights) return fail(Code::kConflict, "the view exists with other WEIGHTS");
  if (have.aggregate != wanted.aggregate)
    return fail(Code::kConflict, "the view exists with another AGGREGATE");
  if (have.selection.best != wanted.selection.best)
    return fail(Code::kConflict, "the view exists with another BEST");
  if (have.fields != wanted.fields || have.formulas != wanted.formulas)
    return fail(Code::kConflict, "the view exists with another FORMULA");
  if (have.where != wanted.where) return fail(Code::kConflict, "the view exists with another WHERE");
  if (have.fresh != wanted.fresh) return fail(Code::kConflict, "the view exists with another FRESH");
  if (have.selection == wanted.selection) return {};
  return fail(Code::kConflict, "the view exists {} INTERSECT", have.selection.intersect ? "with" : "without");
}

}  // namespace

Result<size_t> remove_keys(Database& database, Texts names) {
  for (const std::string_view name : names) RANKD_TRY(database.find(name, Purpose::kWriting));
  size_t removed = 0;
  for (const std::string_view name : names) {
    if (database.keys().find(name)) ++removed;
    drop(database, name);
  }
  return removed;
}

void flush(Database& database) { database.commit({}, change::Flush{}); }

void set_deadline(Database& database, std::string_view name, Millis deadline) {
  if (deadline <= database.common().time.wall_clock()) return drop(database, name);
  database.commit(name, change::Expire{deadline});
  // Each new deadline pays for removing two keys whose own has passed, so no writer can outrun expiry.
  Budget two_keys = Budget::of_steps(2 * Upkeep::kStepsPerKey);
  database.upkeep().work(Upkeep::Job::kExpiry, two_keys);
}

Result<Transferred> check_transfer(Transfer how, Database& source, std::string_view from, Database& target,
                                   std::string_view to, bool replace) {
  if (how == Transfer::kCopy) source.upkeep().catch_up(from);
  const auto original = source.find(from, how == Transfer::kCopy ? Purpose::kReading : Purpose::kWriting);
  RANKD_TRY(original);
  if (*original == nullptr) return Transferred::kNoSource;
  const auto occupant = target.find(to, Purpose::kWriting);
  RANKD_TRY(occupant);
  if (*occupant != nullptr && !replace) return Transferred::kTargetTaken;
  if (const View* const view = (*original)->as<View>()) {
    RANKD_TRY(target.contents().views().check(to, view->definition().sources));
    if (how == Transfer::kCopy || &source != &target)
      RANKD_TRY(require_room_for_view(target, view->definition().sources));
  }
  if (const auto reading = source.locate(from); reading.ok())
    RANKD_TRY(require_room_above(target, to, reading->board().ranked().bytes()));
  if (&source == &target && !source.keys().find(from) && base_of(source.keys(), from) == to)
    return fail("a period cannot replace its own board");
  if (const auto reading = source.locate(from); reading.ok() && reading->leaderboard != nullptr) {
    const bool leaves = how != Transfer::kCopy && &source == &target;
    RANKD_TRY(require_free_parts(target, to, options_of_copy(*reading), nullptr, leaves ? from : ""));
  }
  return Transferred::kDone;
}

Status carry_out_transfer(Transfer how, Database& source, std::string_view from, Database& target,
                          std::string_view to) {
  if (how == Transfer::kCopy) return copy_key(source, from, target, to);
  drop(target, to);
  source.commit(from, change::Rename{static_cast<uint8_t>(target.number()), to});
  return {};
}

Result<Transferred> transfer(Transfer how, Database& source, std::string_view from, Database& target,
                             std::string_view to, bool replace) {
  auto outcome = check_transfer(how, source, from, target, to, replace);
  if (outcome.ok() && *outcome == Transferred::kDone)
    RANKD_TRY(carry_out_transfer(how, source, from, target, to));
  return outcome;
}

Status declare_view(Database& database, std::string_view name, const ViewDefinition& definition) {
  if (definition.sources.size() > ViewDefinition::kMaxSources) {
    return fail(Code::kLimit, "too many sources: got {}, expected at most {}", definition.sources.size(),
                ViewDefinition::kMaxSources);
  }
  if (definition.selection.best != 0 && definition.aggregate != ranking::Aggregate::kSum) {
    return fail("BEST sums a member's best entries, so it cannot go with AGGREGATE MIN or MAX");
  }
  const auto value = database.find(name, Purpose::kWriting);
  RANKD_TRY(value);
  RANKD_TRY(database.contents().views().check(name, definition.sources));
  if (*value != nullptr) {
    if (const View* const view = (*value)->as<View>())
      return require_same_view(view->definition(), definition);
    return (*value)->is_board() ? fail(Code::kConflict, "{} exists and is not a view", quote(name))
                                : wrong_type();
  }
  if (definition.has_expressions()) RANKD_TRY(check_expressions(database, definition));
  const auto options = view_options(database, definition);
  RANKD_TRY(options);
  RANKD_TRY(require_room_for_view(database, definition.sources));
  database.commit(name, declaration_of(definition, encode_view_options(definition, *options)));
  return {};
}

size_t bytes_of(const Database& database, std::string_view name) {
  const Value* const value = database.keys().peek(name);
  if (value == nullptr) return database.locate(name)->board().bytes();
  const Annex* const annex = database.annexes().find(name);
  return name.size() + value->bytes() + (annex != nullptr ? annex->bytes() : 0);
}

}  // namespace rankd::keyspace
