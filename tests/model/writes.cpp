// The moves that change entries.

#include <algorithm>

#include "trial.h"

namespace rankd::model {
namespace {

bool takes_mode(const Value& value, const Mode& mode) {
  return !value.options.has_window() || mode == value.options.mode;
}

}  // namespace

// Follow it with tidy(), which takes a new board away again if it is still empty.
Value& Trial::value_to_write(const std::string& key) { return model_.keys()[key]; }

bool Trial::passes(const Value& value, size_t kind, const Write& write) const {
  if (write.condition.empty()) return true;
  const Board board = model_.read(value, kind, write.time);
  const Entry* old = board.find(write.member);
  if (old == nullptr) return write.condition != "XX";
  const int order = board.schema.compare_as_zrange(write.score, old->score);
  return write.condition == "XX" || (write.condition == "GT" && order > 0) ||
         (write.condition == "LT" && order < 0);
}

// False, with nothing changed, if any period refuses it.
bool Trial::apply(Value& value, const Write& write) const {
  std::vector<std::pair<Entries*, Entry>> planned;
  for (size_t kind = 0; kind < value.kind_count(); ++kind) {
    const int64_t period = model_.period_at(value.kind(kind), write.time);
    if (!passes(value, kind, write)) continue;
    Entries& entries = value.periods[kind][period];
    const auto old = entries.find(write.member);
    const bool is_new = old == entries.end();
    std::optional<Entry> entry =
        is_new ? Entry{write.score, write.time}
               : value.options.schema.written(old->second, write.mode, write.score, write.time);
    if (!entry) return false;
    if (write.meta && (is_new || entry->score != old->second.score)) entry->meta = write.meta;
    planned.emplace_back(&entries, *entry);
  }
  for (const auto& [entries, entry] : planned) (*entries)[write.member] = entry;
  return true;
}

void Trial::fill(const std::string& key) {
  Value& value = value_to_write(key);
  if (takes_mode(value, {"SET"})) return zadd(key, scenario_.members);
  for (size_t i = 0; i < scenario_.members; ++i) {
    const Write write{choose_member(), choose_score(value.options.schema), value.options.mode,
                      model_.stamp()};
    apply(value, write);
    check({"LB.SUBMIT", key, write.member, value.options.schema.text(write.score)}, "[*]");
  }
}

void Trial::submit(const std::string& key) {
  Value& value = value_to_write(key);
  const Schema& schema = value.options.schema;
  Write write{choose_member(), choose_score(schema), value.options.mode, model_.stamp()};
  Words command = {"LB.SUBMIT", key, write.member, schema.text(write.score)};
  const auto add = [&](const char* option, const std::string& text) {
    command.insert(command.end(), {option, text});
  };
  if (one_in(5)) add("MODE", join(write.mode = choose_mode(schema), ","));
  if (one_in(2)) add("AT", exact_time_text(write.time = choose_event_time(value)));
  if (!value.options.has_window() && one_in(3))
    add("META", write.meta.emplace(below(3) * 20, 'a' + below(26)));
  const RowOptions options = choose_row_options(command);

  if (!takes_mode(value, write.mode)) return check(command, "ERR*");
  const bool is_future = value.has_periods() && write.time > model_.now() + 5 * kMinute;
  if (is_future) return check(command, "ERR*future*");
  // A write that would also overflow may be refused for that.
  if (model_.is_closed(value, write.time))
    return check(command, scenario_.with_derived ? "ERR*closed*" : "ERR*");

  std::pair<std::string, std::string> token(write.member, "");
  if (value.declared && one_in(3)) add("ID", token.second = pick<std::string>({"t", "u"}));
  const bool is_retry =
      value.tokens.contains(token) && model_.now() - value.tokens[token] < value.options.dedupe;
  const std::string previous = rank_text(model_.read(value, 0, write.time), write.member, options.style);
  if (!is_retry && !apply(value, write)) return check(command, "ERR*");
  if (!is_retry && !token.second.empty()) value.tokens[token] = model_.now();

  const Board untrimmed = model_.read(value, 0, write.time);
  model_.tidy(key);
  const Entry* entry = untrimmed.find(write.member);
  if (!model_.is_kept(value, value.kind(0), model_.period_at(value.kind(0), write.time)) ||
      entry == nullptr) {
    // What a write answers when its first kind has no place for it is not specified.
    return check(command, is_retry && entry == nullptr ? "nil" : "[*]");
  }
  const Board board = model_.read(value, 0, write.time);
  Row row(write.member, *entry);
  if (board.find(write.member) == nullptr) row.second.meta.reset();  // the cap dropped it
  check(command, row_text(schema, row, rank_text(board, write.member, options.style), options, previous));
}

void Trial::zadd(const std::string& key, size_t count) {
  Value& value = value_to_write(key);
  const std::string condition = count > 3 ? "" : pick<std::string>({"", "", "NX", "XX", "GT", "LT"});
  const bool counts_changes = one_in(2);
  Words command = {"ZADD", key};
  if (!condition.empty()) command.push_back(condition);
  if (counts_changes) command.emplace_back("CH");

  size_t counted = 0;
  Entries first_kind = model_.read(value, 0, model_.now()).entries;
  for (size_t i = 0; i < count; ++i) {
    const Write write{choose_member(), choose_score(value.options.schema), {"SET"}, model_.stamp(), {},
                      condition};
    command.insert(command.end(), {value.options.schema.text(write.score), write.member});
    if (!takes_mode(value, write.mode)) return check(command, "ERR*");
    if (passes(value, 0, write)) {
      Score& score = first_kind[write.member].score;
      counted += score.empty() || (counts_changes && score != write.score) ? 1 : 0;
      score = write.score;
    }
    apply(value, write);
  }
  model_.tidy(key);
  check(command, integer(counted));
}

void Trial::zincrby(const std::string& key) {
  Value& value = value_to_write(key);
  const Schema& schema = value.options.schema;
  const Write write{choose_member(), choose_score(schema), {"ADD"}, model_.stamp()};
  Words command = {"ZINCRBY", key, schema.text(write.score), write.member};
  if (one_in(4)) command = {"ZADD", key, "INCR", command[2], command[3]};
  if (!takes_mode(value, write.mode) || !apply(value, write)) return check(command, "ERR*");
  check(command, schema.first_text(model_.read(value, 0, write.time).find(write.member)->score));
  model_.tidy(key);
}

void Trial::zrem(const std::string& key) {
  Value& value = value_to_write(key);
  Words command = {"ZREM", key};
  std::set<std::string> found;
  for (size_t count = 1 + below(3); count > 0; --count) {
    command.push_back(choose_member());
    for (auto& [kind, periods] : value.periods) {
      for (auto& [number, entries] : periods) {
        if (entries.erase(command.back()) > 0) found.insert(command.back());
      }
    }
  }
  model_.tidy(key);
  check(command, integer(found.size()));
}

void Trial::hide_or_unhide(const std::string& key) {
  Value& value = value_to_write(key);
  const bool hides = value.hidden.size() <= below(scenario_.members / 2);
  Words command = {hides ? "LB.HIDE" : "LB.UNHIDE", key};
  size_t changed = 0;
  for (size_t count = 1 + below(2); count > 0; --count) {
    const bool any = hides || value.hidden.empty() || one_in(4);
    command.push_back(any ? choose_member() : pick(Words(value.hidden.begin(), value.hidden.end())));
    changed += hides ? value.hidden.insert(command.back()).second : value.hidden.erase(command.back());
  }
  model_.tidy(key);
  check(command, integer(changed));
}

void Trial::set_meta(const std::string& key) {
  Value* value = model_.find(key);
  if (value == nullptr || value->has_periods()) return;
  const std::string member = choose_member();
  const std::string meta(below(3) * 100, 'A' + below(26));
  Entries& entries = value->periods[0][0];
  if (entries.contains(member)) entries[member].meta = meta;
  check({"LB.META", key, member, meta}, integer(entries.count(member)));
}

void Trial::remove_range(const std::string& key) {
  Value* value = model_.find(key);
  if (value == nullptr) return;
  if (value->has_periods()) {
    return check(
        pick<Words>({{"ZPOPMAX", key}, {"ZREMRANGEBYRANK", key, "0", "0"}, {"ZUNIONSTORE", key, "1", "a"}}),
        "ERR*");
  }
  const Board board = *model_.read(key);
  Standings rows = board.as_zrange();
  const bool pops = one_in(2);
  const bool from_the_end = pops && one_in(2);
  if (from_the_end) std::reverse(rows.begin(), rows.end());
  const size_t first = pops ? 0 : below(rows.size() + 1);
  const size_t count = 1 + below(scenario_.members / 3);
  Words removed;
  for (size_t i = first; i < first + count && i < rows.size(); ++i) {
    removed.insert(removed.end(), {rows[i]->first, board.schema.first_text(rows[i]->second.score)});
    value->periods[0][0].erase(rows[i]->first);
  }
  model_.tidy(key);
  if (pops) return check({from_the_end ? "ZPOPMAX" : "ZPOPMIN", key, std::to_string(count)}, array(removed));
  check({"ZREMRANGEBYRANK", key, std::to_string(first), std::to_string(first + count - 1)},
        integer(removed.size() / 2));
}

}  // namespace rankd::model
