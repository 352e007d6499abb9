#include "rankd/config/files.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <filesystem>
#include <memory>

#include "rankd/base/text.h"
#include "rankd/config/settings.h"

namespace rankd::config {
namespace {

// Closes `file` whatever happens. On failure, errno says why.
bool write_and_close(int file, std::string_view text, mode_t mode) {
  while (!text.empty()) {
    const ssize_t count = ::write(file, text.data(), text.size());
    if (count < 0 && errno != EINTR) break;
    if (count > 0) text.remove_prefix(count);
  }
  const bool written = text.empty() && ::fchmod(file, mode) == 0 && ::fsync(file) == 0;
  return ::close(file) == 0 && written;
}

}  // namespace

Result<std::string> read_file(const std::string& path, std::string_view what) {
  constexpr size_t kLargest = 16 * kMiB;
  const auto close = [](std::FILE* file) { std::fclose(file); };
  const std::unique_ptr<std::FILE, decltype(close)> file(std::fopen(path.c_str(), "re"), close);
  std::string text;
  char block[4096];
  while (file && text.size() <= kLargest) {
    const size_t count = std::fread(block, 1, sizeof block, file.get());
    text.append(block, count);
    if (count < sizeof block) break;
  }
  if (!file || std::ferror(file.get()) != 0) {
    return fail("cannot read {} {}: {}", what, quote(path), std::strerror(errno));
  }
  if (text.size() > kLargest) return fail("{} {} is larger than 16 MiB", what, quote(path));
  return text;
}

Status replace_file(const std::string& path, std::string_view text) {
  const auto failure = [&] {
    const char* const advice =
        errno == EBUSY ? "; if it is mounted by itself, mount its directory instead" : "";
    return fail("cannot replace {}: {}{}", quote(path), std::strerror(errno), advice);
  };
  struct stat before {};
  if (::stat(path.c_str(), &before) != 0) return failure();
  std::string aside = path + ".XXXXXX";
  const int descriptor = ::mkostemp(aside.data(), O_CLOEXEC);
  if (descriptor < 0) return failure();
  if (!write_and_close(descriptor, text, before.st_mode & 0777) ||
      ::rename(aside.c_str(), path.c_str()) != 0) {
    Error error = failure();
    ::unlink(aside.c_str());
    return error;
  }
  const std::filesystem::path parent = "." / std::filesystem::path(path).parent_path();
  const int directory = ::open(parent.c_str(), O_RDONLY | O_CLOEXEC);
  if (directory < 0) return failure();
  const bool synced = ::fsync(directory) == 0;
  ::close(directory);
  return synced ? Status() : failure();
}

}  // namespace rankd::config
