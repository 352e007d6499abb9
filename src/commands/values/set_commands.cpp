// Commands on the members of a set.

#include <string>
#include <vector>

#include "commands/listing.h"
#include "commands/sampling.h"
#include "commands/values/values.h"
#include "rankd/keyspace/edits/key_edits.h"

namespace rankd::commands {
namespace {

using keyspace::change::AddToSet;
using keyspace::change::EraseFromSet;

bool set_has(const SetValue* set, std::string_view member) { return set != nullptr && set->contains(member); }

Status sadd(Call& call) {
  const auto key = call.args.key();
  const Request members = call.args.members(call.args.remaining());
  RANKD_TRY(open_value<SetValue>(call, key));
  RANKD_TRY(reserve_arguments(call));
  int64_t added = 0;
  for (const std::string_view member : members) {
    if (set_has(revisit_value<SetValue>(call, key), member)) continue;
    database_of(call).commit(key, AddToSet{member});
    ++added;
  }
  call.reply.integer(added);
  return {};
}

Status srem(Call& call) {
  const auto key = call.args.key();
  return erase_items<EraseFromSet>(call, key, call.args.members(call.args.remaining()));
}

Status smove(Call& call) {
  const auto from = call.args.key();
  const auto to = call.args.key();
  const auto member = call.args.member();
  const auto source = open_value<SetValue>(call, from);
  RANKD_TRY(source);
  if (*source == nullptr) {
    call.reply.integer(0);
    return {};
  }
  const bool in_source = set_has(*source, member);
  const auto target = open_value<SetValue>(call, to);
  RANKD_TRY(target);
  if (in_source && from != to) {
    RANKD_TRY(reserve_changes(call, 2, from.size() + to.size() + 2 * member.size()));
    if (!set_has(*target, member)) database_of(call).commit(to, AddToSet{member});
    database_of(call).commit(from, EraseFromSet{member});
  }
  call.reply.integer(in_source ? 1 : 0);
  return {};
}

void write_set_members(resp::Writer& reply, const keyspace::Dictionary& members) {
  members.visit_while([&](keyspace::Dictionary::Item item) {
    reply.bulk(item.name);
    return !reply.overflowed();
  });
}

Listing list_set_members(const keyspace::Dictionary& members) {
  return list_items(
      members, [](resp::Writer& reply, size_t count) { reply.set(count); },
      [](resp::Writer& reply, keyspace::Dictionary::Item item) { reply.bulk(item.name); });
}

Status remove_set(Call& call) {
  RANKD_TRY(keyspace::remove_keys(database_of(call), call.args.all().subspan(1, 1)));
  return {};
}

// Removes `count` members, which are fewer than the set has, and writes them.
Status pop_some(Call& call, std::string_view key, const keyspace::Dictionary& members, size_t count) {
  std::vector<std::string> popped;
  size_t bytes = key.size();
  for (const size_t position : distinct_positions(members.size(), count)) {
    bytes += popped.emplace_back(members.at(position).name).size();
  }
  RANKD_TRY(reserve_changes(call, count, bytes));
  for (const std::string& member : popped) {
    call.reply.bulk(member);
    database_of(call).commit(key, EraseFromSet{member});
  }
  return {};
}

Status spop(Call& call) {
  const auto key = call.args.key();
  if (call.args.remaining() > 1) call.args.fail_syntax();
  const bool counted = !call.args.done();
  const size_t wanted = counted ? call.args.at_least(0, "value is out of range, must be positive") : 1;
  const auto set = open_value<SetValue>(call, key);
  RANKD_TRY(set);
  const keyspace::Dictionary& members = items_of(*set);
  if (wanted >= members.size() && is_long_reply(call, members.size())) {
    Listing all = list_set_members(members);
    all.finish = remove_set;
    return answer_listing(call, all);
  }
  if (counted) {
    call.reply.set(std::min(wanted, members.size()));
  } else if (members.empty()) {
    call.reply.null();
  }
  if (members.empty()) return {};
  if (wanted < members.size()) return pop_some(call, key, members, wanted);
  write_set_members(call.reply, members);
  return remove_set(call);
}

template <bool kAsArray>
Status test_members(Call& call) {
  const auto key = call.args.key();
  const Request members = call.args.members(call.args.remaining());
  const auto set = read_value<SetValue>(call, key);
  RANKD_TRY(set);
  if (kAsArray) call.reply.array(members.size());
  for (const std::string_view member : members) call.reply.integer(set_has(*set, member) ? 1 : 0);
  return {};
}

Status smembers(Call& call) {
  const auto set = read_value<SetValue>(call, call.args.key());
  RANKD_TRY(set);
  if (is_long_reply(call, items_of(*set).size()))
    return answer_listing(call, list_set_members(items_of(*set)));
  call.reply.set(items_of(*set).size());
  write_set_members(call.reply, items_of(*set));
  return {};
}

Status srandmember(Call& call) {
  const auto key = call.args.key();
  const Sample sample(call.args);
  const auto set = read_value<SetValue>(call, key);
  RANKD_TRY(set);
  const keyspace::Dictionary& members = items_of(*set);
  return sample.write(call, members.size(), [&members](resp::Writer& reply, size_t position, bool) {
    reply.bulk(members.at(position).name);
  });
}

constexpr Command kSetCommands[] = {
    {"sadd", -3, kWrite | kGrows | kFast | kBlind, kOneKey, sadd, "key member [member ...]",
     "Adds members to a set, and counts the new ones."},
    {"srem", -3, kWrite | kFast | kBlind, kOneKey, srem, "key member [member ...]",
     "Removes members, and the key with its last one."},
    {"smove", 4, kWrite | kFast, kTwoKeys, smove, "source destination member",
     "Moves a member from one set to another."},
    {"spop", -2, kWrite | kFast, kOneKey, spop, "key [count]", "Removes members at random, and gives them."},
    {"sismember", 3, kRead | kFast, kOneKey, test_members<false>, "key member",
     "Says whether a set has a member."},
    {"smismember", -3, kRead | kFast, kOneKey, test_members<true>, "key member [member ...]",
     "Says which of several members a set has."},
    {"scard", 2, kRead | kFast, kOneKey, count_items<SetValue>, "key", "Counts a set's members."},
    {"smembers", 2, kRead, kOneKey, smembers, "key",
     "Gives all members, in the order in which they were added."},
    {"srandmember", -2, kRead, kOneKey, srandmember, "key [count]",
     "Picks members at random; a negative count allows repeats."},
    {"sscan", -3, kRead, kOneKey, scan_value<SetValue>, "key cursor [MATCH pattern] [COUNT count]",
     "Steps through a set's members."},
};

}  // namespace

Family set_family() { return {"Sets", "set", kSetCommands}; }

}  // namespace rankd::commands
