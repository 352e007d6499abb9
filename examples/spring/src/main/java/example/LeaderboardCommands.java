package example;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lettuce.core.codec.StringCodec;
import io.lettuce.core.output.ArrayOutput;
import java.util.Arrays;
import java.util.List;
import org.springframework.data.redis.connection.RedisConnectionFactory;
import org.springframework.data.redis.connection.lettuce.LettuceConnection;
import org.springframework.stereotype.Component;

/** Sends the LB. commands that answer with an array, which may hold integers and other arrays. */
@Component
class LeaderboardCommands {
  private final RedisConnectionFactory connections;

  LeaderboardCommands(RedisConnectionFactory connections) {
    this.connections = connections;
  }

  List<?> call(String command, Object... args) {
    byte[][] words =
        Arrays.stream(args).map(arg -> arg.toString().getBytes(UTF_8)).toArray(byte[][]::new);
    try (var connection = (LettuceConnection) connections.getConnection()) {
      return (List<?>) connection.execute(command, new ArrayOutput<>(StringCodec.UTF8), words);
    }
  }
}
