#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "lua_api.h"
#include "rankd/scripting/host.h"

namespace rankd::scripting {

// One Lua state, with the limits on what runs in it and all that its C functions share.
//
// Memory is limited in the allocator. Time is limited by asking the host whether to go on: from a hook
// every few hundred instructions, and from spend() in each C function that could take long. Once a run has
// been stopped for either reason, every such check raises an error again, so pcall cannot save it.
class Context {
 public:
  enum class Stop : uint8_t { kNone, kKilled, kOutOfMemory };
  using RandomState = std::array<unsigned short, 3>;

  Context();
  Context(const Context&) = delete;
  ~Context() { lua_close(lua_); }

  static Context& of(lua_State* lua) {
    void* context = nullptr;
    lua_getallocf(lua, &context);
    return *static_cast<Context*>(context);
  }
  lua_State* lua() const { return lua_; }
  size_t used_bytes() const { return used_; }

  // Limits hold between these two. `host` is null while a script is only being compiled.
  void begin(Host* host, size_t memory_limit);
  Stop end();
  Host& host() const { return *host_; }
  size_t memory_limit() const { return memory_limit_; }

  // Each of these raises an error in `lua`, which may be a coroutine, if the run must stop.
  void check(lua_State* lua);
  // Accounts for work of about `steps` bytes or elements, and checks once enough has been done.
  void spend(lua_State* lua, size_t steps) {
    spent_ += steps;
    if (spent_ > kStepsPerCheck || stop_ != Stop::kNone) check(lua);
  }
  // Makes sure that `bytes` more would fit within the limit.
  void need_memory(lua_State* lua, size_t bytes);

  // Remembers the line of the script that is running, for the error reply.
  void note_position(lua_State* lua);
  const std::string& position() const { return position_; }

  // Frees all garbage if there may be much of it, so that one large run does not keep its memory.
  bool holds_much_garbage() const { return used_ > 2 * settled_ + kGarbageAllowance; }
  void collect();

  bool resp3 = false;                        // set by redis.setresp
  bool json_changed = false;                 // a script has changed cjson's settings
  std::optional<RandomState> seeded_random;  // set by math.randomseed

  // Room for C functions, which may not have such things on their stack.
  std::vector<std::string_view> request;
  std::string scratch;

 private:
  static constexpr int kInstructionsPerCheck = 256;
  static constexpr size_t kStepsPerCheck = 32 << 10;
  static constexpr size_t kGarbageAllowance = 8 << 20;

  static void* allocate(void* context, void* block, size_t old_size, size_t new_size);
  static void check_after(lua_State* lua, int instructions);
  void collect_near_limit(lua_State* lua);

  Host* host_ = nullptr;
  Stop stop_ = Stop::kNone;
  size_t memory_limit_ = 0;
  size_t used_ = 0;
  size_t settled_ = 0;  // what was in use after the latest collect()
  size_t ceiling_ = SIZE_MAX;
  size_t collect_above_ = SIZE_MAX;
  size_t spent_ = 0;
  std::string position_;
  lua_State* lua_ = nullptr;
};

}  // namespace rankd::scripting
