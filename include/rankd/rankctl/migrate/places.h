#pragma once

#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "rankd/rankctl/boards/times.h"
#include "rankd/ranking/schema.h"

namespace rankd::rankctl {

// Takes apart a score into which an application packed several numbers, as digits are packed into
// a numeral:
//
//     level=1e13,time=1       5 8259020784192     level 5, and time-max - t = 8259020784192
//     volume=1,time=1e-13   110.8259020784192     volume 110, and the same time
//
// The double's exact value is rounded to a whole number of the smallest place, and then divided.
// Only the largest place can be negative.
class Places {
 public:
  struct Parts {
    std::vector<int64_t> values;  // There is one for each field of schema().
    std::optional<Nanos> time;
    bool imprecise = false;  // Doubles of this size are further apart than the smallest place.
  };

  // `places` is `name=value,...`. `time_max`, in `unit`, goes with a place named `time`.
  static Result<Places> parse(std::string_view places, std::string_view time_max, TimeUnit unit);

  // The schema has an `int` field for each place but the time, with the largest first.
  const ranking::Schema& schema() const { return schema_; }
  bool has_time() const;

  Result<Parts> unpack(double score) const;

 private:
  struct Scale;

  ranking::Schema schema_;
  std::shared_ptr<const Scale> scale_;
};

}  // namespace rankd::rankctl
