#include "rankd/leaderboard/groups/roster.h"

namespace rankd::leaderboard {

std::optional<Membership> Roster::find(std::string_view member) const {
  const auto words = members_.find(member);
  if (!words) return std::nullopt;
  Membership groups;
  for (size_t grouping = 0; grouping < groups.size(); ++grouping)
    groups[grouping] = group_in(*words, grouping);
  return groups;
}

std::string_view Roster::group(std::string_view member, uint8_t grouping) const {
  const auto words = members_.find(member);
  return words ? group_in(*words, grouping) : std::string_view();
}

std::string_view Roster::group_in(const Table::Numbers& words, size_t grouping) const {
  const uint32_t number = number_in(words, grouping);
  return number != 0 ? std::string_view(names_[number - 1]->text) : std::string_view();
}

void Roster::set(std::string_view member, const Membership& groups) {
  Table::Numbers words{};
  for (size_t grouping = 0; grouping < groups.size(); ++grouping) {
    words[grouping % kWords] |= ranking::Word{acquire(groups[grouping])} << 32 * (grouping / kWords);
  }
  if (const auto old = members_.find(member)) release(*old);
  members_.set(member, words);
}

void Roster::erase(std::string_view member) {
  if (const auto old = members_.find(member)) release(*old);
  members_.erase(member);
}

uint32_t Roster::acquire(std::string_view group) {
  if (group.empty()) return 0;
  if (const auto known = numbers_.find(group)) {
    ++names_[(*known)[0] - 1]->uses;
    return static_cast<uint32_t>((*known)[0]);
  }
  if (free_numbers_.empty()) {
    names_.emplace_back();
    free_numbers_.push_back(static_cast<uint32_t>(names_.size()));
  }
  const uint32_t number = free_numbers_.back();
  free_numbers_.pop_back();
  names_[number - 1] = std::make_unique<Name>(Name{std::string(group), 1});
  numbers_.set(group, {number});
  name_bytes_ += sizeof(Name) + group.size();
  return number;
}

void Roster::release(const Table::Numbers& words) {
  for (size_t grouping = 0; grouping < Grouping::kMaxGroupings; ++grouping) {
    const uint32_t number = number_in(words, grouping);
    if (number == 0 || --names_[number - 1]->uses > 0) continue;
    const std::unique_ptr<Name> unused = std::move(names_[number - 1]);
    numbers_.erase(unused->text);
    name_bytes_ -= sizeof(Name) + unused->text.size();
    free_numbers_.push_back(number);
  }
}

}  // namespace rankd::leaderboard
