#include "rankd/commands/statistics.h"

#include "rankd/config/config.h"

namespace rankd::commands {
namespace {

bool may_be_password(const Command& command, Request request, size_t at) {
  if (at == 0) return false;
  if (command.name == "config|set") return config::is_secret(to_lower(request[at - 1]));
  return (command.flags & kSecret) != 0;
}

}  // namespace

uint64_t Usage::percentile(double percent) const {
  size_t bucket = 0;
  for (uint64_t seen = 0; bucket + 1 < kBuckets; ++bucket) {
    seen += histogram[bucket];
    if (static_cast<double>(seen) * 100 >= static_cast<double>(calls) * percent) break;
  }
  return uint64_t{1} << bucket;
}

void SlowLog::add(Entry entry, Request request, const Command& command) {
  constexpr size_t kMaxWords = 32;
  constexpr size_t kMaxBytes = 128;
  const size_t shown = request.size() > kMaxWords ? kMaxWords - 1 : request.size();
  for (size_t i = 0; i < shown; ++i) {
    const std::string_view word = may_be_password(command, request, i) ? "(redacted)" : request[i];
    std::string& kept = entry.words.emplace_back(word.substr(0, kMaxBytes));
    if (word.size() > kMaxBytes) kept += fmt::format("... ({} more bytes)", word.size() - kMaxBytes);
  }
  if (shown < request.size()) {
    entry.words.push_back(fmt::format("... ({} more arguments)", request.size() - shown));
  }
  entry.id = next_id_++;
  entries_.push_front(std::move(entry));
}

void SlowLog::trim(size_t kept) { entries_.resize(std::min(kept, entries_.size())); }

}  // namespace rankd::commands
