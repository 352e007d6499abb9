#include "simulation/workload.h"

#include <fmt/format.h>

namespace rankd::simulation {
namespace {

constexpr Millis kHourMillis = kHour / kMillisecond;

// Revokes one of the member's remembered writes, and fails if it has none.
constexpr std::string_view kRevokeScript = R"lua("
  local writes = redis.call('LB.HISTORY', KEYS[1], ARGV[1])
  if #writes == 0 then return redis.error_reply('ERR nothing is remembered') end
  return redis.call('LB.REVOKE', KEYS[1], ARGV[1], writes[1 + ARGV[2] % #writes][1])")lua";

// Most commands go to a few members, so that they meet each other.
std::string choose_member(model::Dice& dice) {
  return fmt::format("m{}", dice.below(dice.one_in(4) ? kMembers : 8));
}

std::string choose_crowd(model::Dice& dice) {
  std::string pairs;
  for (size_t i = 0; i < kMembers; ++i) {
    if (!dice.one_in(5)) pairs += fmt::format(" {} m{}", dice.below(50), i);
  }
  return pairs;
}

std::string seventy_days() {
  std::string keys = "70 game@day";
  for (int back = 1; back < 70; ++back) keys += fmt::format(" game@day:-{}", back);
  return keys;
}

}  // namespace

const std::vector<Pattern>& opening_patterns() {
  static const std::vector<Pattern> patterns = {
      "LB.CREATE world FIELDS n:int GROUPS country,guild:sum HISTORY 30h",
      "LB.CREATE online IDLE 20h",
      "LB.CREATE podium FIELDS s:dec3:asc MODE BEST CAP 10 GROUPS club:top2",
      "LB.CREATE cup FIELDS n:int MODE BEST OPENS {now} CLOSES {soon} ATTEMPTS 3 ACCEPT 0 7",
      ("LB.CREATE game FIELDS n:int MODE SET PERIODS day,last30h,all KEEP day:75 GRACE forever "
       "GROUPS guild:top2 HISTORY 3d TZ America/New_York"),
      "LB.CREATE pass FIELDS n:int MODE ADD PERIODS season SEASON 2d OPENS {now} KEEP 2 ATTEMPTS 5",
      ("LB.CREATE duo FIELDS n:int MODE ADD PERIODS day KEEP 2 TIERS iron:3:0,silver:2:2,gold:0:3 COHORT 7 "
       "HISTORY 2d"),
      "LB.CREATE ladder PERIODS season KEEP 1 GROUPS guild TIERS low:20:0,high:0:30 COHORT 100",
      "LB.VIEW recent {days}",
      "LB.VIEW title 3 game@last30h world duo BEST 2",
      "LB.VIEW regulars 2 title online INTERSECT",
      "LB.VIEW guilds 2 world@guild game@day:-1/guild WEIGHTS 1 0.5",
      "LB.VIEW elite 2 duo@tier=gold world@country=g1 AGGREGATE MAX",
      "ZADD world {crowd}",
      "ZADD online {crowd}",
      "ZADD game {crowd}",
      "ZADD duo {crowd}",
      "ZADD ladder {crowd}",
  };
  return patterns;
}

const std::vector<Pattern>& everyday_patterns() {
  static const std::vector<Pattern> patterns = {
      // Scores.
      "LB.SUBMIT world {member} {n} ID t{n} META run{n} GROUP country {group} GROUP guild {group} WITHSTATUS",
      "LB.SUBMIT world {member} {n} MODE ADD XX WITHIN country WITHPASSED 3",
      "LB.SUBMIT podium {member} {n}.5 GROUP club {group} WITHGROUPS",
      "LB.SUBMIT cup {member} {n} ID t{n}",
      "LB.SUBMIT game {member} {n} GROUP guild {group} META run{n}",
      "LB.SUBMIT game {member} {n} AT {past} NX",
      "LB.SUBMIT duo {member} {n} WITHIN cohort",
      "LB.SUBMIT ladder {member} {n} GROUP guild {group}",
      "ZINCRBY pass {n} {member}",
      "ZADD online {n} {member}",
      "ZADD duo {crowd}",
      "ZADD ladder {crowd}",
      "ZADD game {crowd}",
      "ZADD online {crowd}",
      // Moderation and administration.
      "LB.GROUP world {member} guild {group}",
      "LB.GROUP game {member} guild {group}",
      "LB.HIDE duo {member}",
      "LB.UNHIDE duo {member} {other}",
      "LB.HIDE game {member}",
      "LB.UNHIDE game {member} {other}",
      "LB.TIER duo {member} gold",
      "LB.ATTEMPTS cup {member} GRANT {n}",
      "LB.FIX game@day:-1 {member} {n}",
      "LB.FIX duo@day:-1 {member} NONE",
      "LB.META game {member} badge{n}",
      "EVAL {revoke} 1 world {member} {n}",
      "EVAL {revoke} 1 game {member} {n}",
      "EVAL {revoke} 1 duo {member} {n}",
      "LB.ALTER game HISTORY {n}d",
      "LB.RENAME duo {member} x{n}",
      "LB.RENAME game {member} x{n}",
      "LB.FORGET duo x{n}",
      "LB.FORGET world {member}",
      "LB.ALTER cup CLOSES {soon}",
      "LB.ALTER online IDLE {n}h",
      "LB.ALTER world GROUPS country,guild:sum,school:top3",
      "LB.ALTER game PERIODS day,last30h,all,week",
      // Removals, stores and whole keys.
      "ZREM game {member} {other}",
      "ZREM duo {member}",
      "ZREMRANGEBYRANK world 0 {n}0",
      "ZUNIONSTORE world 2 world game@day WEIGHTS 1 2",
      "ZINTERSTORE scratch 2 friends recent",
      "COPY duo spare REPLACE",
      "COPY game@day:-1 scratch REPLACE",
      "COPY recent spare REPLACE",
      "RENAME spare scratch",
      "EXPIRE scratch {n}000",
      "DEL recent",
      "LB.VIEW recent {days}",
      // Strings, hashes, sets and scripts.
      "SET lock:{n} {member} PX {n}000001",
      "INCRBYFLOAT visits 0.{n}",
      "HSET user:m{n} name {member}",
      "HINCRBY user:m{n} games 1",
      "SADD friends {member} {other}",
      "SREM friends {member}",
      R"lua(EVAL "redis.call('INCR', KEYS[2]) return redis.call('LB.SUBMIT', KEYS[1], ARGV[1], 1)" 2 duo plays {member})lua",
      R"lua(EVAL "return redis.call('SET', KEYS[1], redis.call('ZCARD', 'regulars'))" 1 count)lua",
      // Reads, which may meet keys that are behind.
      "LB.TOP recent 3",
      "LB.TOP guilds 3",
      "LB.STATS title",
      "LB.LEAGUE duo {member}",
      "LB.LEAGUE ladder@season:-1 {member}",
      "LB.AMONG online 1 {member} PLUS friends JOIN user:* name",
  };
  return patterns;
}

std::string fill_in(Pattern pattern, model::Dice& dice, Millis now) {
  const auto has = [&](std::string_view blank) { return pattern.find(blank) != Pattern::npos; };
  const std::string member = choose_member(dice);
  const std::string other = choose_member(dice);
  const size_t number = 1 + dice.below(9);
  const size_t group = dice.below(3);
  const Millis hours = 1 + static_cast<Millis>(dice.below(100));
  return fmt::format(
      fmt::runtime(pattern), fmt::arg("member", member), fmt::arg("other", other), fmt::arg("n", number),
      fmt::arg("group", fmt::format("g{}", group)), fmt::arg("revoke", kRevokeScript), fmt::arg("now", now),
      fmt::arg("past", now - hours * hours * kHourMillis / 6), fmt::arg("soon", now + hours * kHourMillis),
      fmt::arg("crowd", has("{crowd}") ? choose_crowd(dice) : ""),
      fmt::arg("days", has("{days}") ? seventy_days() : ""));
}

}  // namespace rankd::simulation
