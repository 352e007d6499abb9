// The moves that treat keys whole, and those on the keys that are not boards.

#include "model/moves/choices.h"
#include "model/moves/moves.h"
#include "model/moves/text.h"

namespace rankd::model {
namespace {

Words members_and_scores(const std::optional<Board>& board) {
  Words rows;
  for (const Row* row : board ? board->standings() : Standings()) {
    rows.push_back(row->first + " " + board->schema.text(row->second.score));
  }
  return rows;
}

}  // namespace

void delete_or_expire(Trial& trial, const std::string& key) {
  if (trial.one_in(2)) {
    return trial.check({trial.one_in(2) ? "DEL" : "UNLINK", key}, integer(trial.model.boards().erase(key)));
  }
  // Odd numbers keep the clock off the very instant of expiry.
  const Millis life = trial.pick<Millis>({30'011, 3'600'017, 86'400'019});
  Leaderboard* board = trial.model.find(key);
  if (board != nullptr) board->expiry = trial.model.wall() + life * kMillisecond;
  trial.check({"PEXPIRE", key, std::to_string(life)}, integer(board != nullptr));
}

void copy_or_rename(Trial& trial, const std::string& key) {
  const std::string to = choose_key_to_write(trial);
  if (key == to || trial.model.find(key) == nullptr) return;
  trial.model.boards().insert_or_assign(to, *trial.model.find(key));
  if (trial.one_in(2)) return trial.check({"COPY", key, to, "REPLACE"}, integer(1));
  trial.model.boards().erase(key);
  trial.check({"RENAME", key, to}, "OK");
}

// A watch must notice a change to what its key reads. It may also fire for less.
void check_watch(Trial& trial) {
  if (trial.watched) {
    const bool has_changed =
        members_and_scores(trial.model.read(trial.watched->first)) != trial.watched->second;
    trial.check({"MULTI"}, "OK");
    trial.check({"EXEC"}, has_changed ? "nil" : "*");
  }
  const std::string key = choose_key_to_read(trial);
  trial.check({"WATCH", key}, "OK");
  trial.watched.emplace(key, members_and_scores(trial.model.read(key)));
}

void change_profile_or_friends(Trial& trial) {
  const std::string member = choose_member(trial);
  if (trial.one_in(2)) {
    const std::string key = "user:" + member;
    const auto field = trial.pick<std::string>({"name", "avatar", "motto"});
    const std::string value = std::to_string(trial.below(100));
    const bool is_new = trial.model.hashes()[key].insert_or_assign(field, value).second;
    return trial.check({"HSET", key, field, value}, integer(is_new));
  }
  const bool was_friend = trial.model.friends().erase(member) > 0;
  if (!was_friend) trial.model.friends().insert(member);
  trial.check({was_friend ? "SREM" : "SADD", "friends", member}, integer(1));
}

}  // namespace rankd::model
