// The moves that make, change and drop whole keys.

#include <fmt/core.h>

#include <algorithm>

#include "trial.h"

namespace rankd::model {
namespace {

std::string seconds_text(Nanos duration) { return std::to_string(duration / kSecond) + "s"; }

std::string grace_text(std::optional<Nanos> grace) { return grace ? seconds_text(*grace) : "forever"; }

Words declaration(const std::string& key, const Options& options) {
  Words fields;
  for (const Field& field : options.schema.fields) {
    const std::string type = field.places == Field::kFloat ? "float"
                             : field.places == 0           ? "int"
                                                           : "dec" + std::to_string(field.places);
    fields.push_back(fmt::format("{}{}:{}:{}", key, fields.size(), type, field.ascending ? "asc" : "desc"));
  }
  const Words ties = {"FIRST", "LAST", "MEMBER"};
  Words command = {"LB.CREATE", key,
                   "FIELDS",    join(fields, ","),
                   "TIES",      ties[static_cast<size_t>(options.schema.ties)],
                   "MODE",      join(options.mode, ","),
                   "DEDUPE",    seconds_text(options.dedupe)};
  if (options.cap > 0) command.insert(command.end(), {"CAP", std::to_string(options.cap)});
  if (options.kinds.empty()) return command;

  Words kinds;
  for (const Kind& kind : options.kinds) kinds.push_back(kind.name);
  command.insert(command.end(), {"PERIODS", join(kinds, ","), "GRACE", grace_text(options.grace)});
  if (options.keep > 0) command.insert(command.end(), {"KEEP", std::to_string(options.keep)});
  return command;
}

}  // namespace

void Trial::create(const std::string& key) {
  const Value& value = model_.keys()[key] = {choose_options(key.size() > 1), true};
  Words command = declaration(key, value.options);
  if (value.has_periods()) command.insert(command.end(), calendar_options_.begin(), calendar_options_.end());
  check(command, "OK");
  if (one_in(3)) check(command, "OK");
}

void Trial::alter(const std::string& key) {
  Value* value = model_.find(key);
  if (value == nullptr || !value->declared) return;
  Options& options = value->options;
  if (value->has_periods() && !one_in(3)) {
    const Options next = choose_options(true);
    options.grace = next.grace;
    options.keep = next.keep;
    check({"LB.ALTER", key, "GRACE", grace_text(next.grace), "KEEP", std::to_string(next.keep)}, "OK");
  } else if (options.has_window()) {
    check({"LB.ALTER", key, "CAP", "5"}, "ERR*");
  } else {
    options.cap = one_in(2) ? 0 : 1 + below(scenario_.members);
    check({"LB.ALTER", key, "CAP", std::to_string(options.cap)}, "OK");
  }
  model_.tidy(key);
}

void Trial::make_view(const std::string& key) {
  Words command = {"LB.VIEW", key};
  const Union sum = choose_union(command);
  if (std::ranges::any_of(sum.sources,
                          [&](const std::string& source) { return model_.reaches(source, key); })) {
    return check(command, "ERR*cycle*");
  }
  const std::vector<Board> sources = model_.read_sources(sum);
  const bool is_exact = sum.weights.empty() && std::ranges::all_of(sources, [&](const Board& source) {
                          return source.schema.fields == sources.front().schema.fields;
                        });
  model_.keys()[key] = {{is_exact ? sources.front().schema : Schema()}, true, sum};
  check(command, "OK");
  if (one_in(3)) check(command, "OK");
  if (one_in(3)) check({"ZADD", key, "1", "m"}, "ERR*read-only*");
}

void Trial::store_union() {
  Words command = {"ZUNIONSTORE", "sum"};
  const Union sum = choose_union(command);
  const bool can_be_exact = sum.weights.empty() && model_.sources_have(sum, usual_fields_);
  Value* old = model_.find("sum");
  if (old != nullptr && old->declared && !can_be_exact) return delete_or_expire("sum");
  if (old == nullptr && can_be_exact) {
    const Value& made = model_.keys()["sum"] = {{Schema{usual_fields_, Ties::kLast}}, true};
    check(declaration("sum", made.options), "OK");
  }
  const std::vector<Board> sources = model_.read_sources(sum);
  Value& value = value_to_write("sum");
  const Entries& entries = value.periods[0][0] = sum.combine(value.options.schema, sources);
  value.expiry.reset();
  check(command, integer(entries.size()));
  model_.tidy("sum");
}

void Trial::delete_or_expire(const std::string& key) {
  if (one_in(2)) return check({one_in(2) ? "DEL" : "UNLINK", key}, integer(model_.keys().erase(key)));
  // Odd numbers keep the clock off the very instant of expiry.
  const Millis life = pick<Millis>({30'011, 3'600'017, 86'400'019});
  Value* value = model_.find(key);
  if (value != nullptr) value->expiry = model_.wall() + life * kMillisecond;
  check({"PEXPIRE", key, std::to_string(life)}, integer(value != nullptr));
}

void Trial::copy_or_rename() {
  const std::string from = choose_key_to_write();
  const std::string to = choose_key_to_write();
  if (from == to || model_.find(from) == nullptr) return;
  model_.keys()[to] = model_.keys()[from];
  if (one_in(2)) return check({"COPY", from, to, "REPLACE"}, integer(1));
  model_.keys().erase(from);
  check({"RENAME", from, to}, "OK");
}

}  // namespace rankd::model
