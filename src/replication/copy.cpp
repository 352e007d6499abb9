#include "rankd/replication/copy.h"

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <system_error>
#include <vector>

#include "rankd/storage/task.h"

namespace rankd::replication {
namespace {

// The most that Linux lets anyone ask for, by default.
constexpr int kPipeBytes = 1 << 20;

Error pipe_error(std::string_view action) {
  return fail("cannot {} a pipe: {}", action, std::generic_category().message(errno));
}

Status write_whole(int descriptor, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t count = ::write(descriptor, bytes.data(), bytes.size());
    if (count < 0 && errno != EINTR) return pipe_error("write to");
    if (count > 0) bytes.remove_prefix(count);
  }
  return {};
}

class ForkedCopy final : public OutgoingCopy {
 public:
  ForkedCopy(std::unique_ptr<storage::Task> child, int pipe) : child_(std::move(child)), pipe_(pipe) {}
  ForkedCopy(const ForkedCopy&) = delete;
  ~ForkedCopy() override { ::close(pipe_); }

  Result<std::string_view> read(size_t most) override {
    const ssize_t count = ::read(pipe_, buffer_.data(), std::min(most, buffer_.size()));
    if (count > 0) return std::string_view(buffer_.data(), count);
    if (count < 0 && errno != EAGAIN && errno != EINTR) return pipe_error("read from");
    if (count == 0 && child_) {
      if (const std::optional<Status> outcome = child_->poll()) {
        child_.reset();
        RANKD_TRY(*outcome);
      }
    }
    return std::string_view();
  }

  bool finished() const override { return child_ == nullptr; }

 private:
  std::unique_ptr<storage::Task> child_;
  int pipe_;
  std::vector<char> buffer_ = std::vector<char>(kPipeBytes);
};

}  // namespace

Result<std::unique_ptr<OutgoingCopy>> fork_copy(const storage::Lineage& lineage, const storage::Dump& dump,
                                                const std::function<void(int)>& watch) {
  std::array<int, 2> ends{};
  if (::pipe2(ends.data(), O_CLOEXEC) < 0) return pipe_error("make");
  ::fcntl(ends[0], F_SETFL, O_NONBLOCK);
  ::fcntl(ends[0], F_SETPIPE_SZ, kPipeBytes);  // If this fails, the copy is only slower.

  const storage::Sink out = [&](std::string_view bytes) { return write_whole(ends[1], bytes); };
  auto child = storage::fork_task([&] { return storage::write_snapshot(lineage, dump, out); }, ends[1]);
  ::close(ends[1]);
  if (!child.ok()) {
    ::close(ends[0]);
    return child.error();
  }
  watch(ends[0]);
  return std::unique_ptr<OutgoingCopy>(std::make_unique<ForkedCopy>(std::move(*child), ends[0]));
}

}  // namespace rankd::replication
