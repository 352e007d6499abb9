#pragma once

#include <list>
#include <vector>

#include "rankd/commands/command.h"
#include "rankd/keyspace/values/set_value.h"

namespace rankd::commands {

// The sets that a command's `PLUS` options name.
class PlusSets {
 public:
  // Reads the key that follows the word.
  Status read_option(Call& call);
  // Gets those that other shards have. After false the call waits for them, and the handler must return.
  Result<bool> fetch(Call& call);
  // Each is there once however often it was named, or a short request could take any amount of memory.
  std::span<const keyspace::SetValue* const> all();
  // Those of the sets that are on this server, or would be.
  const std::vector<std::string_view>& local_keys() const { return local_keys_; }

 private:
  std::vector<const keyspace::SetValue*> sets_;
  std::vector<std::string_view> local_keys_;
  std::vector<std::string_view> elsewhere_;
  std::list<keyspace::SetValue> fetched_;
};

}  // namespace rankd::commands
