package example;

import java.util.List;
import org.springframework.boot.CommandLineRunner;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.annotation.Bean;

@SpringBootApplication
public class Main {
  private static final List<String> NAMES =
      List.of("Ann", "Bob", "Cy", "Dee", "Eve", "Fay", "Gus", "Hal", "Ivy", "Jo", "Kim", "Lee");
  private static final int[] VOLUMES = {310, 520, 180, 500, 90, 440, 260, 700, 150, 380, 610, 40};

  public static void main(String[] args) {
    SpringApplication.run(Main.class, args).close();
  }

  @Bean
  CommandLineRunner trade(TradingBoard board) {
    return args -> {
      for (int i = 0; i < NAMES.size(); i++) {
        board.register("u" + i, NAMES.get(i));
        board.recordTrade("u" + i, VOLUMES[i]);
      }
      // Dee draws level with Bob. He reached 520 first, so he stays ahead.
      board.recordTrade("u3", 20);

      System.out.println("Top ten");
      board.top(10).forEach(System.out::println);
      System.out.println("Around Ivy");
      board.around("u8", 1).forEach(System.out::println);
      System.out.println("Dee shares place " + board.sharedRank("u3"));
    };
  }
}
