#pragma once

#include <optional>
#include <string>

#include "rankd/rankctl/migrate/places.h"
#include "rankd/ranking/schema.h"

namespace rankd::rankctl {

struct ConvertedScore {
  std::string text;           // This is spelt as rankd prints it.
  std::optional<Nanos> time;  // Only a packed score brings one.
};

// Turns Redis's scores into those of a board, and counts the doubtful ones.
class ScoreConverter {
 public:
  explicit ScoreConverter(std::optional<Places> places) : places_(std::move(places)) {}

  const std::optional<Places>& places() const { return places_; }

  // Fails if the board has more or fewer fields than a score has parts.
  Status check_fields(const ranking::Schema& schema) const;
  // Fails if the board cannot hold the score exactly.
  Result<ConvertedScore> convert(const ranking::Schema& schema, double score);

  // Says what was doubtful since the last call.
  void warn();

 private:
  Result<ConvertedScore> unpack(double score);

  std::optional<Places> places_;
  size_t imprecise_ = 0;
  size_t early_ = 0;
  size_t late_ = 0;
};

}  // namespace rankd::rankctl
