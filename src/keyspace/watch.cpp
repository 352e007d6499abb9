#include "rankd/keyspace/watch.h"

#include "rankd/keyspace/database.h"

namespace rankd::keyspace {

Watch::Watch(Database& database, std::string_view name, std::function<void()> on_change)
    : database_(database), name_(name), on_change_(std::move(on_change)) {
  // What was already due is no change, so it happens before the watch begins.
  if (const auto reading = database_.read(name_); reading.ok()) board_ = reading->stored;
  database_.watches_[name_].insert(this);
  database_.watches_[std::string(Database::base_name(name_))].insert(this);
}

Watch::~Watch() {
  for (const std::string_view name : {std::string_view(name_), Database::base_name(name_)}) {
    const auto found = database_.watches_.find(name);
    if (found == database_.watches_.end()) continue;
    found->second.erase(this);
    if (found->second.empty()) database_.watches_.erase(found);
  }
}

bool Watch::changed() {
  if (!changed_) static_cast<void>(database_.read(name_));
  return changed_;
}

void Watch::fire() {
  changed_ = true;
  if (on_change_) on_change_();
}

}  // namespace rankd::keyspace
