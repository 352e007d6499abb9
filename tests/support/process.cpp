#include "support/process.h"

#include <fcntl.h>
#include <hiredis/hiredis.h>
#include <netinet/in.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <stdexcept>

#include "rankd/base/clock.h"
#include "rankd/resp/parser.h"
#include "rankd/resp/writer.h"

namespace rankd::test {
namespace {

constexpr timeval kPatience{20, 0};

std::string make_directory() {
  std::string path = std::filesystem::temp_directory_path() / "rankd-test-XXXXXX";
  if (mkdtemp(path.data()) == nullptr) throw std::runtime_error("cannot make " + path);
  return path;
}

std::string read_file(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  return {std::istreambuf_iterator<char>(file), {}};
}

pid_t spawn(std::vector<std::string> command, const std::string& directory, const std::string& input_path,
            const std::string& output_path) {
  std::vector<char*> argv;
  argv.reserve(command.size() + 1);
  for (std::string& word : command) argv.push_back(word.data());
  argv.push_back(nullptr);
  const pid_t pid = fork();
  if (pid < 0) throw std::runtime_error("cannot fork");
  if (pid > 0) return pid;

  prctl(PR_SET_PDEATHSIG, SIGKILL);
  dup2(open(input_path.c_str(), O_RDONLY), STDIN_FILENO);
  dup2(open(output_path.c_str(), O_WRONLY | O_CREAT | O_APPEND, 0600), STDOUT_FILENO);
  dup2(STDOUT_FILENO, STDERR_FILENO);
  // The test's own connections must close when it closes them.
  closefrom(STDERR_FILENO + 1);
  if (chdir(directory.c_str()) == 0) execvp(argv[0], argv.data());
  perror(argv[0]);
  _exit(127);
}

int wait_for(pid_t pid) {
  int status = 0;
  waitpid(pid, &status, 0);
  return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

std::string text_of(const redisReply& reply) {
  if (reply.type == REDIS_REPLY_NIL) return "nil";
  if (reply.type == REDIS_REPLY_INTEGER) return std::to_string(reply.integer);
  if (reply.type != REDIS_REPLY_ARRAY) return reply.len == 0 ? "\"\"" : std::string(reply.str, reply.len);
  std::string text = "[";
  for (size_t i = 0; i < reply.elements; ++i) text += (i > 0 ? " " : "") + text_of(*reply.element[i]);
  return text + "]";
}

// Whether a server answers there, and has given this probe's place among its clients back.
bool answers(int port) {
  try {
    Connection probe(port);
    return probe.run("QUIT") != Connection::kClosed && probe.read() == Connection::kClosed;
  } catch (const std::runtime_error&) {
    return false;
  }
}

}  // namespace

std::string rankd_program() { return RANKD_PROGRAM; }

int free_port() {
  sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
  socklen_t size = sizeof address;
  auto* const generic = reinterpret_cast<sockaddr*>(&address);
  const int probe = socket(AF_INET, SOCK_STREAM, 0);
  const bool found = bind(probe, generic, size) == 0 && getsockname(probe, generic, &size) == 0;
  close(probe);
  if (!found) throw std::runtime_error("there is no free port");
  return ntohs(address.sin_port);
}

bool eventually(const std::function<bool()>& condition) {
  for (const Nanos end = monotonic_now() + kPatience.tv_sec * kSecond; !condition(); usleep(5000)) {
    if (monotonic_now() > end) return false;
  }
  return true;
}

Finished run_program(const std::vector<std::string>& command, std::string_view input) {
  const std::string directory = make_directory();
  std::ofstream(directory + "/input", std::ios::binary) << input;
  Finished finished;
  finished.status = wait_for(spawn(command, directory, directory + "/input", directory + "/output"));
  finished.output = read_file(directory + "/output");
  std::filesystem::remove_all(directory);
  return finished;
}

Connection::Connection(int port) : Connection(redisConnectWithTimeout("127.0.0.1", port, kPatience)) {}

Connection::Connection(const std::string& socket_path)
    : Connection(redisConnectUnixWithTimeout(socket_path.c_str(), kPatience)) {}

Connection::Connection(redisContext* context) : context_(context, redisFree) {
  if (context->err != 0) throw std::runtime_error(std::string("cannot connect: ") + context->errstr);
  redisSetTimeout(context, kPatience);
}

int Connection::descriptor() const { return context_->fd; }

std::string Connection::run(std::string_view line) { return run(resp::split_words(line).value()); }

std::string Connection::run(const std::vector<std::string>& words) {
  resp::Writer request;
  request.array(words.size());
  for (const std::string& word : words) request.bulk(word);
  send(request.buffer().bytes());
  return read();
}

bool Connection::send(std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t count = ::send(descriptor(), bytes.data(), bytes.size(), MSG_NOSIGNAL);
    if (count < 0 && errno == EAGAIN) throw std::runtime_error("the server has stopped reading");
    if (count < 0) return false;
    bytes.remove_prefix(count);
  }
  return true;
}

std::string Connection::read() {
  void* reply = nullptr;
  errno = 0;
  if (redisGetReply(context_.get(), &reply) != REDIS_OK) {
    if (errno == EAGAIN) throw std::runtime_error("the server did not answer");
    if (context_->err == REDIS_ERR_PROTOCOL) throw std::runtime_error(context_->errstr);
    return std::string(kClosed);
  }
  std::string text = text_of(*static_cast<redisReply*>(reply));
  freeReplyObject(reply);
  return text;
}

ServerProcess::ServerProcess(std::vector<std::string> flags, std::vector<std::string> command)
    : command_(std::move(command)), directory_(make_directory()), port_(free_port()) {
  // This comes first, so that a test's own flag overrides it.
  if (const char* const threads = std::getenv("RANKD_TEST_IO_THREADS")) {
    flags.insert(flags.begin(), {"--io-threads", threads});
  }
  flags.insert(flags.end(), {"--port", std::to_string(port_), "--bind", "127.0.0.1"});
  command_.insert(command_.end(), flags.begin(), flags.end());
  start();
}

ServerProcess::~ServerProcess() {
  if (pid_ != 0) {
    kill(pid_, SIGKILL);
    wait_for(pid_);
  }
  std::error_code ignored;
  std::filesystem::remove_all(directory_, ignored);
}

void ServerProcess::start() {
  pid_ = spawn(command_, directory_, "/dev/null", directory_ + "/server.log");
  bool exited = false;
  const bool settled = eventually([&] {
    exited = waitpid(pid_, nullptr, WNOHANG) != 0;
    return exited || answers(port_);
  });
  if (settled && !exited) return;
  if (!exited) stop(SIGKILL);
  pid_ = 0;
  throw std::runtime_error("the server did not start: " + log());
}

int ServerProcess::stop(int signal) {
  if (pid_ != 0) kill(pid_, signal);
  return wait();
}

int ServerProcess::wait() {
  if (pid_ == 0) throw std::logic_error("the server is not running");
  return wait_for(std::exchange(pid_, 0));
}

std::string ServerProcess::log() const { return read_file(directory_ + "/server.log"); }

}  // namespace rankd::test
