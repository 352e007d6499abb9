#include "match_edits.h"

#include <algorithm>
#include <set>

#include "rankd/keyspace/edits/telling.h"

namespace rankd::commands {
namespace {

// Each Put of an entry stands for the changes that name its member, and for an event.
Status reserve_for_match(const keyspace::Edit& edit, const leaderboard::Changes& changes) {
  constexpr size_t kPerChange = 64;
  size_t bytes = edit.name().size() + changes.size() * kPerChange + 2 * changes.kept_bytes();
  for (const leaderboard::BoardChange& change : changes) {
    if (const auto* const put = std::get_if<keyspace::change::Put>(&change))
      bytes += kPerChange + 4 * put->member.size() + put->entry.score.size() * kMaxNumberText;
  }
  return edit.database().common().journal.reserve(bytes);
}

// The match's members come first, in its order. Then come those whose head-to-head fields it changes.
std::vector<keyspace::ScoreStory> begin_stories(const keyspace::Edit& edit,
                                                const leaderboard::Changes& changes,
                                                std::span<const std::string_view> members) {
  std::optional<leaderboard::PeriodId> period;
  std::vector<std::string_view> changed(members.begin(), members.end());
  const std::set<std::string_view> playing(members.begin(), members.end());
  for (const leaderboard::BoardChange& change : changes) {
    const auto* const put = std::get_if<keyspace::change::Put>(&change);
    if (put == nullptr || put->period.kind != 0) continue;
    period = put->period;
    if (!playing.contains(put->member)) changed.push_back(put->member);
  }
  std::vector<keyspace::ScoreStory> stories;
  if (!period) return stories;
  stories.reserve(changed.size());
  for (const std::string_view member : changed) stories.emplace_back(edit, *period, member);
  return stories;
}

}  // namespace

Status commit_match(keyspace::Edit& edit, const leaderboard::Changes& changes,
                    std::span<const std::string_view> members) {
  RANKD_TRY(reserve_for_match(edit, changes));
  std::vector<keyspace::ScoreStory> stories;
  if (narrator_of(edit) != nullptr) stories = begin_stories(edit, changes, members);
  edit.commit(changes);
  for (const keyspace::ScoreStory& story : stories) story.tell(edit);
  edit.finish();
  return {};
}

Status commit_match_correction(keyspace::Edit& edit, const leaderboard::Changes& changes,
                               std::string_view action) {
  RANKD_TRY(reserve_for_match(edit, changes));
  edit.commit(changes);
  std::set<std::string_view> told;
  const auto tell = [&](std::string_view member) {
    if (told.insert(member).second) tell_correction(edit, member, action);
  };
  for (const leaderboard::BoardChange& change : changes) {
    if (const auto* const set = std::get_if<keyspace::change::SetRecord>(&change)) tell(set->member);
    if (const auto* const erase = std::get_if<keyspace::change::EraseEntry>(&change)) tell(erase->member);
  }
  edit.finish();
  return {};
}

}  // namespace rankd::commands
