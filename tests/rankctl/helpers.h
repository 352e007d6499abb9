#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "rankd/base/result.h"
#include "rankd/rankctl/boards/field.h"

namespace rankd::rankctl {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

inline Fields fields_of(std::string_view text) {
  return ranking::Schema::parse(text, ranking::Ties::kFirst)->fields();
}

template <typename Outcome>
std::string error_of(const Outcome& outcome) {
  return outcome.ok() ? "no error" : outcome.error().message;
}

}  // namespace rankd::rankctl
