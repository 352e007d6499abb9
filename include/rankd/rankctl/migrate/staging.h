#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "rankd/rankctl/migrate/key_copy.h"
#include "rankd/rankctl/migrate/writer.h"

namespace rankd::rankctl {

// A key that is built under a scratch name and then renamed, so that nobody sees a part of it.
struct StagedKey {
  const KeyCopy* copy = nullptr;
  std::string scratch_key;
  bool replaces = false;

  // The rest is for a sorted set. The scratch key is prepared in this order.
  bool starts_as_the_old_board = false;  // It then keeps options, hidden members and groups.
  std::vector<std::string> options;      // LB.CREATE is not sent if there are none.
  Placement placement;                   // This describes the scratch board.
  Strings old_members;                   // These are removed.
  Strings scores;                        // There is one for each of the copy's members.
  std::vector<Nanos> times;              // Without these, the order of writing breaks ties.
  bool backwards = false;                // The copy's last member is written first.
  std::optional<size_t> expected_members;
};

// Builds the keys, counts their members, and puts those that are whole in their places. A key that is
// refused stays as it was. If `interrupted` comes true, the scratch keys are removed and this fails; one
// that a crash leaves behind expires by itself.
Result<Refusals> install_keys(Writer& writer, std::span<const StagedKey> keys,
                              const std::function<bool()>& interrupted);

}  // namespace rankd::rankctl
