#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "rankd/base/result.h"
#include "rankd/rankctl/terminal/unicode.h"

namespace rankd::rankctl {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

class Utf8Test : public testing::Test {
 protected:
  void SetUp() override { use_utf8(); }
};

template <typename Outcome>
std::string error_of(const Outcome& outcome) {
  return outcome.ok() ? "no error" : outcome.error().message;
}

}  // namespace rankd::rankctl
