#include "rankd/access/denial_log.h"

#include <algorithm>

namespace rankd::access {

void DenialLog::add(Denial denial, std::string_view context, std::string client, Millis now) {
  // Looking only at the newest entries keeps a denial cheap, however long the log is.
  constexpr size_t kSearched = 10;
  ++totals_[denial.reason];
  denial.object = denial.object.substr(0, kMaxNameBytes);
  denial.user = denial.user.substr(0, kMaxNameBytes);

  const auto end = entries_.begin() + std::min(kSearched, entries_.size());
  const auto earlier = std::find_if(entries_.begin(), end, [&](const Entry& entry) {
    return entry.denial == denial && entry.context == context && now - entry.created <= to_millis(kMinute);
  });
  if (earlier == end) {
    entries_.push_front({.denial = std::move(denial), .context = context, .id = next_id_++, .created = now});
  } else {
    std::rotate(entries_.begin(), earlier, earlier + 1);
  }
  Entry& entry = entries_.front();
  entry.client = std::move(client);
  entry.updated = now;
  ++entry.count;
  set_capacity(capacity_);
}

void DenialLog::set_capacity(size_t entries) {
  capacity_ = entries;
  while (entries_.size() > capacity_) entries_.pop_back();
}

}  // namespace rankd::access
