#include "context.h"

#include <algorithm>
#include <cstdlib>

namespace rankd::scripting {
namespace {

constexpr size_t kImpossibleSize = SIZE_MAX / 2;

// Raises Lua's own out-of-memory error. Any other error would run a handler given to xpcall, and would run
// it with hooks turned off if raised from the hook, so that a loop in there could never be stopped.
void abandon_run(lua_State* lua) { lua_newuserdata(lua, kImpossibleSize); }

}  // namespace

Context::Context() {
  lua_ = lua_newstate(allocate, this);
  RANKD_CHECK(lua_ != nullptr);
  check_after(lua_, kInstructionsPerCheck);
}

void Context::begin(Host* host, size_t memory_limit) {
  host_ = host;
  memory_limit_ = std::min(memory_limit, kImpossibleSize / 2);
  ceiling_ = used_ + memory_limit_;
  collect_above_ = used_ + memory_limit_ / 2;
  resp3 = false;
  seeded_random.reset();
  position_.clear();
}

Context::Stop Context::end() {
  host_ = nullptr;
  ceiling_ = collect_above_ = SIZE_MAX;
  if (scratch.capacity() > kGarbageAllowance) std::string().swap(scratch);
  const Stop stop = stop_;
  stop_ = Stop::kNone;
  return stop;
}

void Context::check(lua_State* lua) {
  spent_ = 0;
  if (stop_ == Stop::kNone && host_ != nullptr && !host_->keep_running()) {
    stop_ = Stop::kKilled;
    note_position(lua);
  }
  if (stop_ != Stop::kNone) {
    check_after(lua, 1);
    abandon_run(lua);
  }
  if (used_ > collect_above_) collect_near_limit(lua);
}

void Context::need_memory(lua_State* lua, size_t bytes) {
  if (bytes > ceiling_ - used_) collect_near_limit(lua);
  if (bytes > ceiling_ - used_) abandon_run(lua);
}

// Lua 5.1 lets garbage grow as large as the live data, and does not collect when memory is refused.
void Context::collect_near_limit(lua_State* lua) {
  lua_gc(lua, LUA_GCCOLLECT, 0);
  collect_above_ = used_ + std::max((ceiling_ - used_) / 2, memory_limit_ / 16);
}

void Context::collect() {
  // Each collection only halves Lua's table of strings and its buffer for joining them.
  do {
    settled_ = used_;
    lua_gc(lua_, LUA_GCCOLLECT, 0);
  } while (used_ + kStepsPerCheck < settled_);
  settled_ = used_;
}

void Context::note_position(lua_State* lua) {
  lua_Debug frame;
  for (int level = 0; lua_getstack(lua, level, &frame) != 0; ++level) {
    lua_getinfo(lua, "Sl", &frame);
    if (frame.currentline < 0) continue;
    position_ = fmt::format("{:.128}:{}", frame.source, frame.currentline);
    return;
  }
}

void Context::check_after(lua_State* lua, int instructions) {
  const lua_Hook hook = [](lua_State* thread, lua_Debug*) {
    check_after(thread, kInstructionsPerCheck);
    of(thread).check(thread);
  };
  lua_sethook(lua, hook, LUA_MASKCOUNT, instructions);
}

void* Context::allocate(void* context, void* block, size_t old_size, size_t new_size) {
  Context& self = *static_cast<Context*>(context);
  if (new_size == 0) {
    std::free(block);
    self.used_ -= old_size;
    return nullptr;
  }
  const bool fits = new_size <= old_size || new_size - old_size <= self.ceiling_ - self.used_;
  void* const moved = !fits              ? nullptr
                      : block == nullptr ? std::malloc(new_size)
                                         : std::realloc(block, new_size);
  if (moved == nullptr) {
    if (self.stop_ == Stop::kNone) self.stop_ = Stop::kOutOfMemory;
    return nullptr;
  }
  self.used_ += new_size - old_size;
  // An instruction that makes something this large is slow, so the next check must not wait for hundreds.
  if (new_size > kStepsPerCheck && self.host_ != nullptr) check_after(self.lua_, 1);
  return moved;
}

}  // namespace rankd::scripting
