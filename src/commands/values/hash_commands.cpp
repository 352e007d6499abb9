// Commands on hashes.

#include <cmath>

#include "commands/listing.h"
#include "commands/sampling.h"
#include "commands/text_reply.h"
#include "commands/values/arithmetic.h"
#include "commands/values/values.h"

namespace rankd::commands {
namespace {

// Returns how many of the fields are new.
Result<int64_t> set_fields(Call& call) {
  const auto key = call.args.key();
  const Request pairs = call.args.texts(call.args.remaining());
  if (pairs.size() % 2 != 0) return unpaired_arguments(call);
  const auto before = open_value<HashValue>(call, key);
  RANKD_TRY(before);
  for (size_t i = 0; i < pairs.size(); i += 2) RANKD_TRY(check_field(pairs[i], pairs[i + 1]));
  RANKD_TRY(reserve_arguments(call));

  const size_t old_size = items_of(*before).size();
  for (size_t i = 0; i < pairs.size(); i += 2) {
    database_of(call).commit(key, keyspace::change::SetField{pairs[i], pairs[i + 1]});
  }
  return static_cast<int64_t>(revisit_value<HashValue>(call, key)->size() - old_size);
}

Status hset(Call& call) {
  const auto added = set_fields(call);
  RANKD_TRY(added);
  call.reply.integer(*added);
  return {};
}

Status hmset(Call& call) {
  RANKD_TRY(set_fields(call));
  call.reply.ok();
  return {};
}

Status store_field(const Call& call, std::string_view key, std::string_view field, std::string_view value) {
  RANKD_TRY(check_field(field, value));
  RANKD_TRY(reserve_changes(call, 1, key.size() + field.size() + value.size()));
  database_of(call).commit(key, keyspace::change::SetField{field, value});
  return {};
}

Status hsetnx(Call& call) {
  const auto key = call.args.key();
  const auto field = call.args.text();
  const auto hash = open_value<HashValue>(call, key);
  RANKD_TRY(hash);
  const bool is_new = !items_of(*hash).find(field);
  if (is_new) RANKD_TRY(store_field(call, key, field, call.args.text()));
  call.reply.integer(is_new ? 1 : 0);
  return {};
}

Status hincrby(Call& call) {
  const auto key = call.args.key();
  const auto field = call.args.text();
  const int64_t increment = call.args.integer();
  const auto hash = open_value<HashValue>(call, key);
  RANKD_TRY(hash);
  const auto value = parse_integer(items_of(*hash).find(field).value_or("0"));
  if (!value) return redis_error("hash value is not an integer");
  const auto sum = add_integers(*value, increment);
  RANKD_TRY(sum);
  char digits[kMaxNumberText];
  RANKD_TRY(store_field(call, key, field, {digits, write_integer(digits, *sum)}));
  call.reply.integer(*sum);
  return {};
}

Status hincrbyfloat(Call& call) {
  const auto key = call.args.key();
  const auto field = call.args.text();
  const auto increment = parse_long_double(call.args.text());
  if (!increment) call.args.fail(redis_error("value is not a valid float"));
  if (increment && std::isinf(*increment)) call.args.fail(redis_error("value is NaN or Infinity"));
  const auto hash = open_value<HashValue>(call, key);
  RANKD_TRY(hash);
  const auto value = parse_long_double(items_of(*hash).find(field).value_or("0"));
  if (!value) return redis_error("hash value is not a float");
  const auto sum = add_long_doubles(*value, *increment);
  RANKD_TRY(sum);
  RANKD_TRY(store_field(call, key, field, *sum));
  call.reply.bulk(*sum);
  return {};
}

Status hdel(Call& call) {
  const auto key = call.args.key();
  return erase_items<keyspace::change::EraseField>(call, key, call.args.texts(call.args.remaining()));
}

// Looks up the field that follows the key.
Result<std::optional<std::string_view>> read_hash_field(Call& call) {
  const auto hash = read_value<HashValue>(call, call.args.key());
  RANKD_TRY(hash);
  return items_of(*hash).find(call.args.text());
}

Status hget(Call& call) {
  const auto value = read_hash_field(call);
  RANKD_TRY(value);
  write_text_or_null(call.reply, *value);
  return {};
}

Status hexists(Call& call) {
  const auto value = read_hash_field(call);
  RANKD_TRY(value);
  call.reply.integer(value->has_value() ? 1 : 0);
  return {};
}

Status hstrlen(Call& call) {
  const auto value = read_hash_field(call);
  RANKD_TRY(value);
  call.reply.integer(static_cast<int64_t>(value->value_or("").size()));
  return {};
}

Status hmget(Call& call) {
  const auto hash = read_value<HashValue>(call, call.args.key());
  RANKD_TRY(hash);
  call.reply.array(call.args.remaining());
  while (!call.args.done() && !call.reply.overflowed()) {
    write_text_or_null(call.reply, items_of(*hash).find(call.args.text()));
  }
  return {};
}

template <bool kFields, bool kValues>
Status list_hash(Call& call) {
  const auto hash = read_value<HashValue>(call, call.args.key());
  RANKD_TRY(hash);
  const keyspace::Dictionary& items = items_of(*hash);
  const auto head = [](resp::Writer& reply, size_t count) {
    if (kFields && kValues) {
      reply.map(count);
    } else {
      reply.array(count);
    }
  };
  const auto write = [](resp::Writer& reply, keyspace::Dictionary::Item item) {
    if (kFields) reply.bulk(item.name);
    if (kValues) reply.bulk(item.text);
  };
  if (is_long_reply(call, items.size())) return answer_listing(call, list_items(items, head, write));
  head(call.reply, items.size());
  items.visit_while([&](keyspace::Dictionary::Item item) {
    write(call.reply, item);
    return !call.reply.overflowed();
  });
  return {};
}

Status hrandfield(Call& call) {
  const auto key = call.args.key();
  const Sample sample(call.args, "WITHVALUES");
  const auto hash = read_value<HashValue>(call, key);
  RANKD_TRY(hash);
  const keyspace::Dictionary& items = items_of(*hash);
  return sample.write(call, items.size(), [&items](resp::Writer& reply, size_t position, bool with_value) {
    const auto [field, value] = items.at(position);
    reply.bulk(field);
    if (with_value) reply.bulk(value);
  });
}

constexpr unsigned kStoresField = kWrite | kGrows | kFast;

constexpr Command kHashCommands[] = {
    {"hset", -4, kStoresField | kBlind, kOneKey, hset, "key field value [field value ...]",
     "Sets fields of a hash, and counts the new ones."},
    {"hsetnx", 4, kStoresField | kBlind, kOneKey, hsetnx, "key field value",
     "Sets a field if it is missing."},
    {"hmset", -4, kStoresField | kBlind, kOneKey, hmset, "key field value [field value ...]",
     "As HSET, but answers OK."},
    {"hincrby", 4, kStoresField, kOneKey, hincrby, "key field increment",
     "Adds to the integer in a field. A missing field counts as 0."},
    {"hincrbyfloat", 4, kStoresField, kOneKey, hincrbyfloat, "key field increment",
     "Adds to the number in a field, to 17 decimal places."},
    {"hdel", -3, kWrite | kFast | kBlind, kOneKey, hdel, "key field [field ...]",
     "Removes fields, and the key with its last one."},
    {"hget", 3, kRead | kFast, kOneKey, hget, "key field", "Gives a field's value."},
    {"hmget", -3, kRead | kFast, kOneKey, hmget, "key field [field ...]", "Gives several fields' values."},
    {"hexists", 3, kRead | kFast, kOneKey, hexists, "key field", "Says whether a hash has a field."},
    {"hstrlen", 3, kRead | kFast, kOneKey, hstrlen, "key field",
     "Gives the length of a field's value in bytes."},
    {"hlen", 2, kRead | kFast, kOneKey, count_items<HashValue>, "key", "Counts a hash's fields."},
    {"hgetall", 2, kRead, kOneKey, list_hash<true, true>, "key",
     "Gives all fields with their values, in the order in which they were added."},
    {"hkeys", 2, kRead, kOneKey, list_hash<true, false>, "key", "Gives all fields."},
    {"hvals", 2, kRead, kOneKey, list_hash<false, true>, "key", "Gives all values."},
    {"hrandfield", -2, kRead, kOneKey, hrandfield, "key [count [WITHVALUES]]",
     "Picks fields at random; a negative count allows repeats."},
    {"hscan", -3, kRead, kOneKey, scan_value<HashValue>,
     "key cursor [MATCH pattern] [COUNT count] [NOVALUES]", "Steps through the fields and their values."},
};

}  // namespace

Family hash_family() { return {"Hashes", "hash", kHashCommands}; }

}  // namespace rankd::commands
