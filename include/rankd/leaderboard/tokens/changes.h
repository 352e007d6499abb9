#pragma once

#include <string_view>
#include <tuple>

#include "rankd/base/clock.h"

namespace rankd::leaderboard::change {

// `id` is from Tokens::id. The key need not exist.
struct SpendToken {
  static constexpr bool kGoesToAnnex = true;

  std::string_view id;
  Nanos time = 0;
  Nanos lifetime = 0;
  static auto parts(auto& self) { return std::tie(self.id, self.time, self.lifetime); }
};

}  // namespace rankd::leaderboard::change
