package example;

import java.net.URI;
import java.util.List;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.Pipeline;
import redis.clients.jedis.util.SafeEncoder;

public final class Main {
  private static final List<String> NAMES =
      List.of("Ann", "Bob", "Cy", "Dee", "Eve", "Fay", "Gus", "Hal", "Ivy", "Jo", "Kim", "Lee");
  private static final int[] POINTS = {310, 520, 180, 520, 90, 440, 260, 700, 150, 380, 610, 40};

  /** Writes profiles and scores in one pipeline, then reads rows with the names joined in. */
  public static void main(String[] args) {
    String url = System.getenv().getOrDefault("REDIS_URL", "redis://localhost:6379");
    try (Jedis jedis = new Jedis(URI.create(url))) {
      try (Pipeline pipeline = jedis.pipelined()) {
        for (int i = 0; i < NAMES.size(); i++) {
          pipeline.hset("user:u" + i, "name", NAMES.get(i));
          pipeline.zincrby("game", POINTS[i], "u" + i);
        }
      }

      System.out.println("Top ten");
      printRows(call(jedis, "LB.TOP", "game", "10", "JOIN", "user:*", "name"));
      System.out.println("Around Ivy");
      printRows(call(jedis, "LB.AROUND", "game", "u8", "1", "JOIN", "user:*", "name"));
    }
  }

  // encodeObject turns the reply's bytes into strings, at every depth.
  private static Object call(Jedis jedis, String command, String... args) {
    return SafeEncoder.encodeObject(jedis.sendCommand(() -> SafeEncoder.encode(command), args));
  }

  // A row is [rank, member, score, time, joined fields].
  private static void printRows(Object rows) {
    for (Object element : (List<?>) rows) {
      List<?> row = (List<?>) element;
      System.out.println(row.get(0) + ". " + ((List<?>) row.get(4)).get(0) + " " + row.get(2));
    }
  }
}
