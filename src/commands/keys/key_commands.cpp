// Commands on keys as wholes.

#include "commands/boards.h"
#include "commands/families.h"
#include "commands/scan.h"
#include "key_listing.h"
#include "rankd/base/glob.h"
#include "rankd/config/settings.h"
#include "rankd/engine/tasks/task.h"
#include "rankd/keyspace/edits/key_edits.h"
#include "rankd/keyspace/walk/copying.h"

namespace rankd::commands {
namespace {

using keyspace::KeyTable;
using keyspace::Transfer;
using keyspace::Transferred;

int read_database(Arguments& args) {
  const int64_t db = args.integer();
  if (db < 0 || db >= keyspace::kDatabases) args.fail(redis_error("DB index is out of range"));
  return args.ok() ? static_cast<int>(db) : 0;
}

Status del(Call& call) {
  const auto keys = call.args.keys(call.args.remaining());
  RANKD_TRY(call.args.status());
  const auto removed = keyspace::remove_keys(database_of(call), keys);
  RANKD_TRY(removed);
  call.reply.integer(static_cast<int64_t>(*removed));
  return {};
}

bool names_stream(const Call& call, std::string_view key) {
  return keyspace::is_stream_name(database_of(call).keys(), database_of(call).common(), key);
}

// For a stream, it finds the board.
Result<keyspace::Value*> find_key_or_stream(const Call& call, std::string_view key) {
  return find_key(call, names_stream(call, key) ? KeyName(key).base : key);
}

Status exists(Call& call) {
  int64_t found = 0;
  while (!call.args.done()) {
    const auto value = find_key_or_stream(call, call.args.key());
    RANKD_TRY(value);
    if (*value != nullptr) ++found;
  }
  call.reply.integer(found);
  return {};
}

Status type(Call& call) {
  const auto key = call.args.key();
  const auto value = find_key_or_stream(call, key);
  RANKD_TRY(value);
  call.reply.status(*value == nullptr ? "none" : names_stream(call, key) ? "stream" : (*value)->type_name());
  return {};
}

template <bool kReplace>
Status rename_key(Call& call) {
  const auto from = call.args.key();
  const auto to = call.args.key();
  RANKD_TRY(call.args.status());
  const auto outcome = keyspace::transfer(Transfer::kMove, database_of(call), from, database_of(call), to,
                                          kReplace && from != to);
  RANKD_TRY(outcome);
  if (*outcome == Transferred::kNoSource) return redis_error("no such key");
  if (kReplace) {
    call.reply.ok();
  } else {
    call.reply.integer(*outcome == Transferred::kDone ? 1 : 0);
  }
  return {};
}

// A string is one piece of memory, and a view's copy holds only its definition.
bool is_long_to_copy(const keyspace::Database& database, std::string_view name) {
  constexpr size_t kMostBytesAtOnce = 32 * 1024;
  const keyspace::Value* const value = database.keys().peek(name);
  if (value != nullptr &&
      (value->as<keyspace::StringValue>() != nullptr || value->as<keyspace::View>() != nullptr))
    return false;
  return keyspace::bytes_of(database, name) > kMostBytesAtOnce;
}

Status copy_in_task(Call& call, std::string_view from, keyspace::Key to) {
  return engine::run_as_task(call, {{&from, 1}, to}, [&]() -> engine::Task {
    return
        [copying = std::make_shared<keyspace::Copying>(database_of(call), from, call.keyspace.database(to.db),
                                                       to.name)](Call& slice, Budget& budget) {
          auto progress = copying->advance(budget);
          if (progress.ok() && *progress == keyspace::Progress::kDone) slice.reply.integer(1);
          return progress;
        };
  });
}

Status send_key(Call& call, Transfer how, std::string_view from, keyspace::Key to, bool replace) {
  RANKD_TRY(call.args.finish());
  if (to.db != call.db && call.settings.in_cluster())
    return redis_error("Copying to another database is not allowed in cluster mode");
  if (to.db == call.db && to.name == from) return redis_error("source and destination objects are the same");
  // This makes a new view, and in another database the names of its sources mean other boards.
  const keyspace::Value* const value = database_of(call).peek(from);
  if (const auto* const view = value != nullptr ? value->as<keyspace::View>() : nullptr) {
    for (const std::string& source : view->definition().sources) RANKD_TRY(call.require_readable(source));
  }
  keyspace::Database& source = database_of(call);
  keyspace::Database& target = call.keyspace.database(to.db);
  const auto outcome = keyspace::check_transfer(how, source, from, target, to.name, replace);
  RANKD_TRY(outcome);
  if (*outcome == Transferred::kDone) {
    if (how == Transfer::kCopy && is_long_to_copy(source, from) && engine::may_run_as_task(call))
      return copy_in_task(call, from, to);
    RANKD_TRY(keyspace::carry_out_transfer(how, source, from, target, to.name));
  }
  call.reply.integer(*outcome == Transferred::kDone ? 1 : 0);
  return {};
}

Status copy_key(Call& call) {
  const auto from = call.args.key();
  keyspace::Key to{call.db, call.args.key()};
  bool replace = false;
  while (!call.args.done()) {
    if (call.args.remaining() > 1 && call.args.take("DB")) {
      to.db = read_database(call.args);
    } else if (!call.args.take("REPLACE", replace)) {
      call.args.fail_syntax();
    }
  }
  return send_key(call, Transfer::kCopy, from, to, replace);
}

Status move_key(Call& call) {
  const auto key = call.args.key();
  return send_key(call, Transfer::kMove, key, {read_database(call.args), key}, false);
}

// Keys that have expired and are still to be removed lie before all others.
size_t count_expired(const keyspace::Database& database) {
  return database.keys().count_before(database.common().time.expiry_horizon());
}

Status list_keys(Call& call) {
  const auto pattern = call.args.text();
  const keyspace::Database& database = database_of(call);
  if (is_long_reply(call, database.keys().index().size())) return list_keys_in_slices(call, pattern);
  const size_t mark = call.reply.mark();
  size_t count = 0;
  for (ranking::Cursor key = database.keys().index().at(count_expired(database)); key; key.advance()) {
    if (!glob_match(pattern, key.member())) continue;
    call.reply.bulk(key.member());
    ++count;
  }
  call.reply.array_since(mark, count);
  return {};
}

Status scan_keys(Call& call) {
  Scan scan;
  scan.read_cursor(call.args);
  std::optional<std::string_view> wanted_type;
  while (!call.args.done()) {
    if (call.args.take("TYPE")) {
      wanted_type = call.args.text();
    } else {
      scan.read_option(call.args);
    }
  }
  RANKD_TRY(call.args.status());
  // Keys come and go between the steps of a long one, as they do between two calls.
  return scan.answer(
      call, {}, database_of(call).keys().index().size(), [wanted_type](Call& piece, Scan& going) {
        const keyspace::Database& database = database_of(piece);
        auto found = going.step(database.keys().index());
        std::erase_if(found, [&](ranking::Cursor key) {
          return KeyTable::deadline(key) < database.common().time.expiry_horizon() ||
                 (wanted_type && !equals_ignoring_case(*wanted_type, KeyTable::value(key).type_name()));
        });
        for (const ranking::Cursor key : found) piece.reply.bulk(key.member());
        return found.size();
      });
}

Status randomkey(Call& call) {
  const keyspace::Database& database = database_of(call);
  const size_t first = count_expired(database);
  const size_t live = database.keys().index().size() - first;
  if (live == 0) {
    call.reply.null();
  } else {
    call.reply.bulk(database.keys().index().at(first + random_below(live)).member());
  }
  return {};
}

Status dbsize(Call& call) {
  call.reply.integer(static_cast<int64_t>(call.keyspace.statistics(call.db).keys));
  return {};
}

template <bool kAll>
Status flush_keys(Call& call) {
  if (!call.args.take("ASYNC")) call.args.take("SYNC");
  RANKD_TRY(call.args.finish());
  for (int db = 0; db < keyspace::kDatabases; ++db) {
    if (kAll || db == call.db) keyspace::flush(call.keyspace.database(db));
  }
  call.reply.ok();
  return {};
}

Status memory_usage(Call& call) {
  const auto key = call.args.key();
  while (call.args.take("SAMPLES")) {
    if (call.args.integer() < 0) call.args.fail_syntax();
  }
  RANKD_TRY(call.args.finish());
  const auto value = find_key(call, key);
  RANKD_TRY(value);
  if (*value != nullptr) {
    call.reply.integer(static_cast<int64_t>(keyspace::bytes_of(database_of(call), key)));
  } else {
    call.reply.null();
  }
  return {};
}

constexpr Command kKeyCommands[] = {
    {"del", -2, kWrite | kBlind | kNoCatchUp, kAllKeys, del, "key [key ...]",
     "Removes keys, with all their periods. Large ones are freed on another thread."},
    {"unlink", -2, kWrite | kBlind | kNoCatchUp | kFast, kAllKeys, del, "key [key ...]", "The same as DEL."},
    {"exists", -2, kRead | kFast, kAllKeys, exists, "key [key ...]",
     "Counts the keys that exist. The key of a period or group exists if it has entries."},
    {"touch", -2, kRead | kFast, kAllKeys, exists, "key [key ...]",
     "The same as EXISTS, since nothing is ever evicted."},
    {"type", 2, kRead | kFast, kOneKey, type, "key",
     "Answers zset for any board, string, hash or set, or none for a missing key."},
    {"rename", 3, kWrite | kNoCatchUp, kTwoKeys, rename_key<true>, "key newkey",
     "Renames a key, replacing what has the new name."},
    {"renamenx", 3, kWrite | kNoCatchUp | kFast, kTwoKeys, rename_key<false>, "key newkey",
     "Renames a key, if the new name is free."},
    {"copy",
     -3,
     kWrite | kGrows | kBlind,
     {1, 2, 0, KeyPositions::kWritesLast},
     copy_key,
     "key destination [DB db] [REPLACE]",
     "Copies a key with all that it holds, and its expiry."},
    {"move", 3, kWrite | kNoCatchUp | kFast, kOneKey, move_key, "key db", "Moves a key to another database."},
    {"keys", 2, kRead | kDangerous, kNoKeys, list_keys, "pattern",
     "Lists the keys that match a glob pattern."},
    {"scan", -2, kRead, kNoKeys, scan_keys, "cursor [MATCH pattern] [COUNT count] [TYPE type]",
     "Steps through the keys."},
    {"randomkey", 1, kRead, kNoKeys, randomkey, "", "Picks a key at random."},
    {"dbsize", 1, kRead | kFast, kNoKeys, dbsize, "", "Counts the database's keys."},
    {"flushdb", -1, kWrite | kDangerous, kNoKeys, flush_keys<false>, "[ASYNC | SYNC]",
     "Removes the database's keys. Either way, they are freed on another thread."},
    {"flushall", -1, kWrite | kDangerous, kNoKeys, flush_keys<true>, "[ASYNC | SYNC]",
     "Removes the keys of all databases, as FLUSHDB does."},
    {"memory|usage",
     -3,
     kRead,
     {2, 2},
     memory_usage,
     "key [SAMPLES count]",
     "Gives the bytes that a key takes. Nothing is sampled, so SAMPLES has no effect."},
};

}  // namespace

Family key_family() { return {"Keys", "generic", kKeyCommands}; }

}  // namespace rankd::commands
