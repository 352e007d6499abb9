package example;

import java.util.ArrayList;
import java.util.List;
import org.springframework.data.redis.core.StringRedisTemplate;
import org.springframework.data.redis.core.script.RedisScript;
import org.springframework.stereotype.Service;

/** Traders by volume. The score is the volume alone: rankd knows who reached it first. */
@Service
class TradingBoard {
  record Standing(long rank, String name, long volume) {
    @Override
    public String toString() {
      return rank + ". " + name + " " + volume;
    }
  }

  private static final String KEY = "volume";
  private static final RedisScript<Long> SHARED_RANK = RedisScript.of(
      "return redis.call('LB.GET', KEYS[1], ARGV[1], 'RANKS', 'COMPETITION')[1]", Long.class);

  private final StringRedisTemplate redis;
  private final LeaderboardCommands commands;

  TradingBoard(StringRedisTemplate redis, LeaderboardCommands commands) {
    this.redis = redis;
    this.commands = commands;
  }

  void register(String trader, String name) {
    redis.opsForHash().put("user:" + trader, "name", name);
  }

  void recordTrade(String trader, long volume) {
    redis.opsForZSet().incrementScore(KEY, trader, volume);
  }

  /** Uses only what Spring has for Redis, with one more request for each name. */
  List<Standing> top(int count) {
    List<Standing> standings = new ArrayList<>();
    for (var entry : redis.opsForZSet().reverseRangeWithScores(KEY, 0, count - 1)) {
      String name = redis.<String, String>opsForHash().get("user:" + entry.getValue(), "name");
      standings.add(new Standing(standings.size() + 1, name, entry.getScore().longValue()));
    }
    return standings;
  }

  /** Gets ranks, volumes and names in one request. */
  List<Standing> around(String trader, int count) {
    return commands.call("LB.AROUND", KEY, trader, count, "JOIN", "user:*", "name").stream()
        .map(row -> toStanding((List<?>) row))
        .toList();
  }

  /** The rank when equal volumes share one. A script needs nothing from Lettuce. */
  long sharedRank(String trader) {
    return redis.execute(SHARED_RANK, List.of(KEY), trader);
  }

  // A row is [rank, member, score, time, joined fields].
  private static Standing toStanding(List<?> row) {
    String name = (String) ((List<?>) row.get(4)).get(0);
    return new Standing((Long) row.get(0), name, Long.parseLong((String) row.get(2)));
  }
}
