#pragma once

#include <memory>
#include <string_view>

#include "rankd/base/result.h"
#include "rankd/resp/writer.h"
#include "rankd/scripting/host.h"
#include "rankd/scripting/script.h"

namespace rankd::scripting {

// Compiles, keeps and runs Lua scripts. Whatever a script does, it cannot reach outside its sandbox, leave
// anything behind for the next one, take more than its share of memory, or outlive its host's patience.
class Interpreter {
 public:
  // Scripts that came with EVAL are forgotten, least recently used first, to stay within both of these.
  static constexpr size_t kMaxEvictable = 500;
  static constexpr size_t kMaxEvictableBytes = 64 << 20;
  // Those from SCRIPT LOAD are never forgotten, so past either of these a new one is refused.
  static constexpr size_t kMaxPinned = 100'000;
  static constexpr size_t kMaxPinnedBytes = 256 << 20;

  enum class Keep : uint8_t { kWhileUsed, kPinned };
  struct Run {
    Texts keys;
    Texts arguments;
    size_t memory_limit;
  };
  struct Statistics {
    size_t scripts;
    size_t evicted;
    size_t source_bytes;
    size_t lua_bytes;
  };

  // Scripts see `redis_version` as redis.REDIS_VERSION.
  explicit Interpreter(std::string_view redis_version);
  ~Interpreter();

  // A script that these return is good until the next load(). find() ignores case, and gives
  // null if there is no such script.
  Result<const Script*> load(std::string_view source, Keep keep, size_t memory_limit);
  const Script* find(std::string_view sha);

  // Writes what the script returns as one reply, or returns an error and writes nothing.
  Status run(const Script& script, const Run& run, Host& host, resp::Writer& reply);

  Statistics statistics() const;

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace rankd::scripting
