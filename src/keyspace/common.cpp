#include "rankd/keyspace/common.h"

namespace rankd::keyspace {

void Common::record_time() {
  if (following || recorded_time == time) return;
  recorded_time = time;
  if (journalling) journal.add({}, change::Advance{time});
}

Status Common::reserve(size_t more) const {
  return check_room ? check_room(journal.size() + more) : Status();
}

Result<SharedOptions> Common::decode_options(std::string_view line) {
  constexpr size_t kMostRemembered = 1024;
  if (const auto found = decoded_options.find(line); found != decoded_options.end()) return found->second;
  auto options = Options::decode(line);
  RANKD_TRY(options);
  if (decoded_options.size() == kMostRemembered) decoded_options.clear();
  return decoded_options.emplace(line, std::make_shared<const Options>(std::move(*options))).first->second;
}

}  // namespace rankd::keyspace
