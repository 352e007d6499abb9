#pragma once

// Real programs for end-to-end tests. Whatever goes wrong here throws, which fails the test.

#include <sys/types.h>

#include <csignal>
#include <functional>
#include <initializer_list>
#include <memory>
#include <string>
#include <vector>

struct redisContext;

namespace rankd::test {

// The path of the rankd that was built.
std::string rankd_program();
int free_port();

// Polls until `condition` holds. False if it has not after 20 seconds.
bool eventually(const std::function<bool()>& condition);

struct Finished {
  int status = 0;      // the exit status, or 128 + the signal
  std::string output;  // standard output and error
};
Finished run_program(const std::vector<std::string>& command, std::string_view input = "");

// A connection through hiredis, so RESP2. Replies are text such as [a [1 nil]], as in harness.h, or
// kClosed once the server has hung up.
class Connection {
 public:
  static constexpr std::string_view kClosed = "(closed)";

  explicit Connection(int port);
  explicit Connection(const std::string& socket_path);

  std::string run(std::string_view line);  // words, with redis-cli's quoting
  std::string run(const std::vector<std::string>& words);
  std::string run(std::initializer_list<std::string> words) { return run(std::vector(words)); }

  // Sends bytes as they are. False if the server hung up first.
  bool send(std::string_view bytes);
  std::string read();
  int descriptor() const;

 private:
  explicit Connection(redisContext* context);

  std::unique_ptr<redisContext, void (*)(redisContext*)> context_;
};

// A server on a free loopback port, working in a temporary directory that lasts across restarts.
// It is killed when this goes out of scope, or when the test program dies.
class ServerProcess {
 public:
  // Runs `command flags --port N --bind 127.0.0.1`, and waits until it answers.
  explicit ServerProcess(std::vector<std::string> flags = {},
                         std::vector<std::string> command = {rankd_program()});
  ServerProcess(const ServerProcess&) = delete;
  ~ServerProcess();

  Connection connect() const { return Connection(port_); }
  // Each returns the exit status, or 128 + the signal.
  int stop(int signal = SIGTERM);
  int wait();
  // Starts it again, on the same port.
  void start();

  int port() const { return port_; }
  pid_t pid() const { return pid_; }
  const std::string& directory() const { return directory_; }
  std::string log() const;

 private:
  std::vector<std::string> command_;
  std::string directory_;
  int port_;
  pid_t pid_ = 0;
};

}  // namespace rankd::test
