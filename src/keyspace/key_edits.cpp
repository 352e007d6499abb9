#include "rankd/keyspace/key_edits.h"

#include "rankd/base/text.h"

namespace rankd::keyspace {
namespace {

// The tokens of a board that has emptied go too.
void drop(Database& database, std::string_view name) {
  if (database.peek(name) != nullptr || database.tokens(name) != nullptr)
    database.commit(name, change::Drop{});
}

// The first source's schema if they can all combine exactly, and otherwise a float.
Result<Options> view_options(Database& database, Texts sources, bool weighted) {
  const ranking::Schema* schema = nullptr;
  bool exact = !weighted;
  for (const std::string_view source : sources) {
    const auto reading = database.read(source);
    RANKD_TRY(reading);
    const ranking::Schema& fields = reading->board().schema();
    if (schema == nullptr) schema = &fields;
    exact = exact && fields.same_fields(*schema);
  }
  Options options;
  options.set_schema(exact ? *schema : *database.common().defaults.plain()->schema);
  options.declared = true;
  return options;
}

}  // namespace

Result<size_t> remove_keys(Database& database, Texts names) {
  for (const std::string_view name : names) RANKD_TRY(database.read_own(name));
  size_t removed = 0;
  for (const std::string_view name : names) {
    if (database.peek(name) != nullptr) ++removed;
    drop(database, name);
  }
  return removed;
}

void flush(Database& database) { database.commit({}, change::Flush{}); }

void set_deadline(Database& database, std::string_view name, Millis deadline) {
  if (deadline <= database.common().wall_clock) return drop(database, name);
  database.commit(name, change::Expire{deadline});
}

Result<Transferred> transfer(Transfer how, Database& source, std::string_view from, Database& target,
                             std::string_view to, bool replace) {
  const auto original = how == Transfer::kCopy ? source.read(from) : source.read_own(from);
  RANKD_TRY(original);
  if (!original->exists()) return Transferred::kNoSource;
  const auto occupant = target.read_own(to);
  RANKD_TRY(occupant);
  if (occupant->exists() && !replace) return Transferred::kTargetTaken;
  if (original->period_key && original->owner == occupant->owner)
    return fail("a period cannot replace its own board");
  if (const View* const view = original->owner->view()) RANKD_TRY(target.check_view(to, view->sources()));
  // As changes, a key takes less than twice what it does in memory.
  if (how == Transfer::kCopy) RANKD_TRY(source.common().reserve(2 * source.bytes(from, *original)));

  drop(target, to);
  if (how == Transfer::kMove) {
    source.commit(from, change::Rename{static_cast<uint8_t>(target.number()), to}, target);
    return Transferred::kDone;
  }
  RANKD_TRY(source.describe(from, *original, [&](std::string_view, const Change& change) {
    target.commit(to, change);
    return Status();
  }));
  return Transferred::kDone;
}

Status declare_view(Database& database, std::string_view name, Texts sources, std::span<const double> weights,
                    ranking::Aggregate aggregate) {
  if (sources.size() > View::kMaxSources) {
    return fail("too many sources: got {}, expected at most {}", sources.size(), View::kMaxSources);
  }
  const std::vector<std::string> source_names(sources.begin(), sources.end());
  const std::vector<double> weight_list(weights.begin(), weights.end());
  const auto reading = database.read_own(name);
  RANKD_TRY(reading);
  RANKD_TRY(database.check_view(name, source_names));
  if (reading->exists()) {
    const View* const view = reading->owner->view();
    if (view == nullptr) return fail("{} exists and is not a view", quote(name));
    if (view->sources() != source_names) return fail("the view exists with other sources");
    if (view->weights() != weight_list) return fail("the view exists with other WEIGHTS");
    if (view->aggregate() != aggregate) return fail("the view exists with another AGGREGATE");
    return {};
  }
  const auto options = view_options(database, sources, !weights.empty());
  RANKD_TRY(options);
  database.commit(
      name, change::DeclareView{options->encode(), {sources.begin(), sources.end()}, weight_list, aggregate});
  return {};
}

}  // namespace rankd::keyspace
