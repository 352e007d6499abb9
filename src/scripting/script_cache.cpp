#include "script_cache.h"

namespace rankd::scripting {

const Script* ScriptCache::find(const Lookup& lookup, std::string_view key) {
  const auto found = lookup.find(key);
  if (found == lookup.end()) return nullptr;
  const Location& location = found->second;
  std::list<Script>& recent = evictable_.scripts;
  if (!location.pinned) recent.splice(recent.begin(), recent, location.script);
  return &*location.script;
}

const Script& ScriptCache::add(Script script) {
  const auto added = evictable_.scripts.insert(evictable_.scripts.begin(), std::move(script));
  evictable_.bytes += added->source.size();
  by_sha_[added->sha] = by_source_[added->source] = {added};
  return *added;
}

void ScriptCache::pin(const Script& script) {
  Location& location = by_sha_.at(script.sha);
  RANKD_CHECK(!location.pinned);
  pinned_.scripts.splice(pinned_.scripts.begin(), evictable_.scripts, location.script);
  evictable_.bytes -= script.source.size();
  pinned_.bytes += script.source.size();
  location.pinned = by_source_.at(script.source).pinned = true;
}

int ScriptCache::evict() {
  const Script& oldest = evictable_.scripts.back();
  const int function = oldest.function;
  by_sha_.erase(oldest.sha);
  by_source_.erase(oldest.source);
  evictable_.bytes -= oldest.source.size();
  evictable_.scripts.pop_back();
  return function;
}

}  // namespace rankd::scripting
