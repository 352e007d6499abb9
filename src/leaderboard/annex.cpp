#include "rankd/leaderboard/annex.h"

#include "features.h"
#include "rankd/leaderboard/leaderboard.h"

namespace rankd::leaderboard {

Annex::Annex() : Feature(blank_leaderboard()) {}

std::unique_ptr<Annex> make_annex() { return std::make_unique<RegisteredAnnex>(); }

const Annex& blank_annex() {
  static const RegisteredAnnex blank;
  return blank;
}

}  // namespace rankd::leaderboard
