#pragma once

#include <functional>

#include "rankd/ranking/combination.h"

namespace rankd::commands {

using ChooseEntries = std::function<Result<ranking::EntryList>(const ranking::Combination&)>;

// The entries that `choose` takes from one board, which may be null, with the target's fields. A score that
// goes from an `int` or `dec` field to another never passes through a double.
Result<ranking::EntryList> excerpt(const ranking::Schema& target, const ranking::Board* source,
                                   const ChooseEntries& choose);

}  // namespace rankd::commands
