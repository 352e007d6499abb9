// The structures behind strings, hashes and sets, against the standard library's.

#include <gtest/gtest.h>

#include <algorithm>
#include <random>
#include <set>
#include <string>
#include <vector>

#include "rankd/base/memory.h"
#include "rankd/keyspace/values/apply.h"
#include "support/seeds.h"

namespace rankd::keyspace {
namespace {

using Pairs = std::vector<std::pair<std::string, std::string>>;

Pairs pairs_of(const Dictionary& dictionary) {
  Pairs pairs;
  dictionary.visit_while([&](Dictionary::Item item) {
    pairs.emplace_back(item.name, item.text);
    return true;
  });
  return pairs;
}

std::string random_bytes(std::mt19937& random, size_t longest) {
  std::string text(random() % 4 == 0 ? longest - random() % 3 : random() % 12, '\0');
  for (char& byte : text) byte = static_cast<char>(random());
  return text;
}

// Applies the changes that describe a value to a new one.
template <typename T>
T rebuilt(const T& value) {
  T copy;
  const Status status = describe(value, [&](const ValueChange& any) {
    return std::visit(
        [&]<typename Kind>(const Kind& kind) -> Status {
          if constexpr (std::is_same_v<typename Kind::Target, T>) return keyspace::apply(copy, kind);
          return fail("a change for another type");
        },
        any);
  });
  EXPECT_TRUE(status.ok());
  return copy;
}

TEST(StringValue, AgreesWithAStandardString) {
  for (const uint32_t seed : test::seeds(20)) {
    std::mt19937 random(seed);
    StringValue value;
    std::string model;
    for (int step = 0; step < 200; ++step) {
      const std::string text = random_bytes(random, 400);
      if (random() % 3 == 0) {
        value.assign(text);
        model = text;
      } else {
        value.append(text);
        model += text;
      }
      ASSERT_EQ(value.text(), model);
      ASSERT_LE(value.bytes(), model.size() < 8 ? 0 : 2 * model.size() + 64);
    }
  }
}

TEST(StringValue, IsDescribedInPiecesThatFitAChange) {
  StringValue value;
  value.assign(std::string(2 * change::kMaxValueText, 'a'));
  value.append("end");
  EXPECT_TRUE(rebuilt(value).text() == value.text());
  EXPECT_FALSE(keyspace::apply(value, change::SetString{std::string(change::kMaxValueText + 1, 'b')}).ok());
  EXPECT_TRUE(value.text().ends_with("aend"));
}

// Grows a hash and then shrinks it. Few names and short texts keep it packed; more of either do not.
void compare_with_pairs(uint32_t seed, size_t names, size_t longest) {
  std::mt19937 random(seed);
  HashValue hash;
  Pairs model;
  const int steps = static_cast<int>(6 * names + 50);
  for (int step = 0; step < steps; ++step) {
    const size_t number = random() % names;
    const std::string name = number == 0   ? ""
                             : number == 1 ? std::string(longest, 'n')
                                           : std::to_string(number);
    const auto found =
        std::find_if(model.begin(), model.end(), [&](auto& pair) { return pair.first == name; });
    ASSERT_EQ(hash.find(name), found != model.end() ? std::optional(found->second) : std::nullopt);
    if (random() % 5 < (step < steps / 2 ? 1 : 4)) {
      hash.erase(name);
      if (found != model.end()) model.erase(found);
    } else {
      const std::string text = random_bytes(random, longest);
      hash.put(name, text);
      (found != model.end() ? *found : model.emplace_back()) = {name, text};
    }
    ASSERT_EQ(hash.size(), model.size());
    if (model.empty()) continue;
    const size_t position = random() % model.size();
    ASSERT_EQ(hash.items().at(position).name, model[position].first);
    ASSERT_EQ(hash.items().at(position).text, model[position].second);
  }
  ASSERT_EQ(pairs_of(hash.items()), model);
  ASSERT_EQ(pairs_of(rebuilt(hash).items()), model);
}

TEST(HashValue, AgreesWithAListOfPairs) {
  for (const uint32_t seed : test::seeds(4)) {
    for (const size_t names : {3, 100, 190, 500}) {
      compare_with_pairs(seed, names, Dictionary::kMaxPackedText);
      compare_with_pairs(seed, names, Dictionary::kMaxPackedText + 1);
    }
  }
}

TEST(HashValue, OfAPlayerIsOneSmallAllocation) {
  const size_t before = used_memory();
  HashValue hash;
  hash.put("name", "Ann");
  hash.put("country", "SE");
  hash.put("avatar", "a.png");
  // The heap may hand out a free block that is one grain larger.
  EXPECT_NEAR(static_cast<double>(used_memory() - before), static_cast<double>(hash.bytes()), 16);
  EXPECT_LE(hash.bytes(), 56);
}

TEST(HashValue, CountsItsMemoryAndGivesItBack) {
  const size_t before = used_memory();
  {
    HashValue hash;
    for (int i = 0; i < 3000; ++i) hash.put(std::to_string(i % 2000), std::string(i % 300, 'x'));
    for (int i = 0; i < 500; ++i) hash.erase(std::to_string(i));
    const auto used = static_cast<double>(used_memory() - before);
    EXPECT_NEAR(static_cast<double>(hash.bytes()), used, used / 20);
  }
  EXPECT_EQ(used_memory(), before);
}

TEST(HashValue, HoldsTheLongestFieldsAndValues) {
  HashValue hash;
  const std::string longest(change::kMaxValueText, 'x');
  for (const std::string& field : {std::string("a"), longest, longest.substr(1), std::string("z")}) {
    ASSERT_TRUE(keyspace::apply(hash, change::SetField{field, longest}).ok());
  }
  EXPECT_FALSE(keyspace::apply(hash, change::SetField{longest + "x", "1"}).ok());
  EXPECT_FALSE(keyspace::apply(hash, change::SetField{"a", longest + "x"}).ok());
  EXPECT_EQ(hash.size(), 4);
  EXPECT_TRUE(hash.find(longest) == longest);
}

TEST(SetValue, AScanFindsWhatStaysWhileOthersComeAndGo) {
  SetValue set;
  for (int i = 0; i < 300; ++i) set.add("stays" + std::to_string(i));
  std::set<std::string> seen;
  int passing = 0;
  int steps = 0;
  uint64_t cursor = 0;
  do {
    std::vector<Dictionary::Item> found;
    cursor = set.items().scan(cursor, 20, found);
    for (const Dictionary::Item item : found) {
      if (item.name.starts_with("stays")) seen.emplace(item.name);
    }
    const bool growing = ++steps < 8;
    for (int i = 0; i < 300 && (growing || passing > 0); ++i) {
      if (growing) {
        set.add(std::to_string(passing++));
      } else {
        set.erase(std::to_string(--passing));
      }
    }
  } while (cursor != 0);
  EXPECT_GT(steps, 15);
  EXPECT_EQ(seen.size(), 300);
  EXPECT_EQ(pairs_of(rebuilt(set).items()), pairs_of(set.items()));
}

}  // namespace
}  // namespace rankd::keyspace
