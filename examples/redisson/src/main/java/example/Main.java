package example;

import java.util.List;
import org.redisson.Redisson;
import org.redisson.api.RLock;
import org.redisson.api.RScoredSortedSet;
import org.redisson.api.RedissonClient;
import org.redisson.client.codec.StringCodec;
import org.redisson.config.Config;

public final class Main {
  private static final List<String> NAMES =
      List.of("Ann", "Bob", "Cy", "Dee", "Eve", "Fay", "Gus", "Hal", "Ivy", "Jo", "Kim", "Lee");
  private static final int[] POINTS = {310, 520, 180, 520, 90, 440, 260, 700, 150, 380, 610, 40};

  /** Uses only what Redisson has for Redis. */
  public static void main(String[] args) throws InterruptedException {
    String url = System.getenv().getOrDefault("REDIS_URL", "redis://localhost:6379");
    Config config = new Config().setCodec(StringCodec.INSTANCE);
    config.useSingleServer().setAddress(url);
    RedissonClient redisson = Redisson.create(config);
    try {
      play(redisson);
    } finally {
      redisson.shutdown();
    }
  }

  private static void play(RedissonClient redisson) throws InterruptedException {
    RScoredSortedSet<String> board = redisson.getScoredSortedSet("game");
    for (int i = 0; i < NAMES.size(); i++) {
      redisson.getMap("user:u" + i).put("name", NAMES.get(i));
      board.addScore("u" + i, POINTS[i]);
    }

    System.out.println("Top ten");
    printRange(redisson, board, 0, 9);
    System.out.println("Around Ivy");
    int position = board.revRank("u8");
    printRange(redisson, board, Math.max(position - 1, 0), position + 1);

    // Two workers race to pay the winner, and the lock lets only one of them do it.
    Thread rival = new Thread(() -> payWinner(redisson, board));
    rival.start();
    payWinner(redisson, board);
    rival.join();
  }

  private static void payWinner(RedissonClient redisson, RScoredSortedSet<String> board) {
    RLock lock = redisson.getLock("game:payout");
    lock.lock();
    try {
      String winner = board.last();
      if (!redisson.getSet("game:paid").contains(winner)) {
        System.out.println("Paid " + nameOf(redisson, winner));
        redisson.getSet("game:paid").add(winner);
      }
    } finally {
      lock.unlock();
    }
  }

  private static void printRange(
      RedissonClient redisson, RScoredSortedSet<String> board, int first, int last) {
    int rank = first;
    for (var entry : board.entryRangeReversed(first, last)) {
      String name = nameOf(redisson, entry.getValue());
      System.out.printf("%d. %s %.0f%n", ++rank, name, entry.getScore());
    }
  }

  private static String nameOf(RedissonClient redisson, String player) {
    return redisson.<String, String>getMap("user:" + player).get("name");
  }
}
