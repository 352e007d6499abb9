#include "rankd/storage/task.h"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <climits>
#include <csignal>
#include <system_error>

#include "huge_pages.h"

namespace rankd::storage {
namespace {

class Child final : public Task {
 public:
  Child(pid_t id, int report) : id_(id), report_(report) {}
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child() override {
    if (id_ > 0) {
      ::kill(id_, SIGKILL);
      while (::waitpid(id_, nullptr, 0) < 0 && errno == EINTR) {
      }
    }
    ::close(report_);
  }

  std::optional<Status> poll() override {
    int status = 0;
    const pid_t ended = ::waitpid(id_, &status, WNOHANG);
    if (ended == 0) return std::nullopt;
    id_ = 0;
    if (ended < 0)
      return fail("cannot wait for the child process: {}", std::generic_category().message(errno));
    if (WIFSIGNALED(status)) return fail("the child process was killed by signal {}", WTERMSIG(status));
    if (WEXITSTATUS(status) == 0) return Status();
    std::string message(PIPE_BUF, '\0');
    message.resize(std::max<ssize_t>(::read(report_, message.data(), message.size()), 0));
    return Error{message.empty() ? "the child process failed" : message};
  }

 private:
  pid_t id_;
  int report_;  // a pipe that carries the child's error
  SharedWithChild memory_;
};

void close_descriptors(int first, int last) {
  if (first > last || ::close_range(first, last, 0) == 0) return;
  // Kernels before 5.9, and some container sandboxes, lack close_range.
  const auto end = std::min<int64_t>(last, ::sysconf(_SC_OPEN_MAX));
  for (int64_t descriptor = first; descriptor <= end; ++descriptor) ::close(static_cast<int>(descriptor));
}

// This is noexcept so that nothing, not even a failed allocation, unwinds into the parent's code.
[[noreturn]] void run_child(const std::function<Status()>& work, pid_t parent, int report,
                            int keep) noexcept {
  ::prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (::getppid() != parent) ::_exit(1);
  for (const int number : {SIGINT, SIGTERM}) std::signal(number, SIG_DFL);
  // A tool that rotates logs may send this to every process with the server's name.
  std::signal(SIGHUP, SIG_IGN);

  int next = STDERR_FILENO + 1;
  for (const int kept : {std::min(report, keep), std::max(report, keep)}) {
    close_descriptors(next, kept - 1);
    next = std::max(next, kept + 1);
  }
  close_descriptors(next, INT_MAX);

  const Status outcome = work();
  if (outcome.ok()) ::_exit(0);
  const std::string& message = outcome.error().message;
  [[maybe_unused]] const ssize_t sent =
      ::write(report, message.data(), std::min<size_t>(message.size(), PIPE_BUF));
  ::_exit(1);
}

}  // namespace

Result<std::unique_ptr<Task>> fork_task(const std::function<Status()>& work, int keep) {
  // If the server was started with SIGCHLD ignored, the kernel would discard the child's status.
  std::signal(SIGCHLD, SIG_DFL);
  std::array<int, 2> report{};
  if (::pipe2(report.data(), O_CLOEXEC | O_NONBLOCK) < 0) {
    return fail("cannot make a pipe: {}", std::generic_category().message(errno));
  }
  const pid_t parent = ::getpid();
  const pid_t id = ::fork();
  if (id == 0) run_child(work, parent, report[1], keep);
  const int failure = errno;
  ::close(report[1]);
  std::unique_ptr<Task> child = std::make_unique<Child>(id, report[0]);
  if (id < 0) return fail("cannot fork: {}", std::generic_category().message(failure));
  return child;
}

}  // namespace rankd::storage
