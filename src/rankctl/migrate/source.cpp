#include "rankd/rankctl/migrate/source.h"

#include <algorithm>

#include "rankd/base/number.h"
#include "rankd/base/text.h"
#include "rankd/rankctl/terminal/console.h"

namespace rankd::rankctl {
namespace {

constexpr std::string_view kScanPage = "1000";

// A scan may give a member twice, if the set's table is resized meanwhile.
void drop_repeats(SortedSet& set) {
  const std::vector<uint32_t> firsts = first_occurrences(set.members);
  SortedSet distinct{.deadline = set.deadline};
  for (size_t i = 0; i < firsts.size(); ++i) {
    if (firsts[i] != i) continue;
    distinct.members.push_back(set.members[i]);
    distinct.scores.push_back(set.scores[i]);
  }
  set = std::move(distinct);
}

// The reading of one set.
class SetScan {
 public:
  explicit SetScan(std::string_view key) : key_(key) {}

  // Asks for the next page. This object must then stay where it is until `source` is drained.
  void request(Connection& source, Progress& progress) {
    source.send({"ZSCAN", key_, cursor_, "COUNT", kScanPage}, [this, &progress](const Reply& reply) {
      take_page(reply);
      progress.advance(reply[1].size() / 2);
    });
    source.send({"PTTL", key_}, [this](const Reply& reply) { take_expiry(reply); });
  }

  bool finished() const { return cursor_ == "0" || error_; }

  Result<SortedSet> take() {
    if (error_) return fail("cannot read {}: {}", quote(key_), *error_);
    drop_repeats(set_);
    return std::move(set_);
  }

 private:
  void take_page(const Reply& reply) {
    if (reply.text().starts_with("WRONGTYPE")) return note_gone();
    if (reply.is_error()) error_ = reply.text();
    cursor_ = reply[0].text();
    const Reply page = reply[1];
    for (size_t i = 0; i + 1 < page.size(); i += 2) {
      const auto score = parse_double(page[i + 1].text());
      if (!score) error_ = quote(page[i + 1].text()) + " is not a score";
      set_.members.push_back(page[i].text());
      set_.scores.push_back(score.value_or(0));
    }
  }

  void take_expiry(const Reply& reply) {
    constexpr int64_t kMissing = -2;
    if (reply.is_error()) error_ = reply.text();
    if (reply.integer() == kMissing) return note_gone();
    set_.deadline = reply.integer() < 0 ? std::nullopt : std::optional(Deadline(reply.integer()));
  }

  void note_gone() {
    set_ = {};
    cursor_ = "0";
  }

  std::string_view key_;
  std::string cursor_ = "0";
  SortedSet set_;
  std::optional<std::string> error_;
};

}  // namespace

Result<Listing> list_sorted_sets(Connection& source, std::string_view glob) {
  Progress progress("Listing keys", 0);
  Strings keys;
  std::string cursor = "0";
  do {
    const auto reply = source.call({"SCAN", cursor, "MATCH", glob, "COUNT", kScanPage});
    if (!reply.ok() && reply.error().message.find("NOAUTH") != std::string::npos) {
      return fail("the source needs a password; put it in --from, or set RANKD_FROM_PASSWORD");
    }
    RANKD_TRY(reply);
    cursor = (*reply)[0].text();
    const Reply page = (*reply)[1];
    for (size_t i = 0; i < page.size(); ++i) keys.push_back(page[i].text());
    progress.advance(page.size());
  } while (cursor != "0");

  Listing listing;
  std::optional<Error> refusal;
  const auto sort_key = [&](std::string_view key, const Reply& type) {
    if (type.is_error()) {
      refusal = fail("cannot read {}: {}", quote(key), type.text());
    } else if (type.text() == "zset") {
      listing.sets.push_back({std::string(key)});
    } else if (type.text() != "none") {
      ++listing.other_keys;
    }
  };
  const std::vector<uint32_t> firsts = first_occurrences(keys);
  for (size_t i = 0; i < keys.size(); ++i) {
    if (firsts[i] == i)
      source.send({"TYPE", keys[i]}, [&, i](const Reply& type) { sort_key(keys[i], type); });
  }
  RANKD_TRY(source.drain());
  if (refusal) return *refusal;
  std::sort(listing.sets.begin(), listing.sets.end(),
            [](const ListedSet& left, const ListedSet& right) { return left.key < right.key; });
  RANKD_TRY(count_members(source, listing.sets));
  return listing;
}

Result<std::vector<SortedSet>> read_sorted_sets(Connection& source, std::span<const ListedSet> listed) {
  std::vector<SetScan> scans;
  size_t members = 0;
  for (const ListedSet& set : listed) {
    scans.emplace_back(set.key);
    members += set.members;
  }
  Progress progress("Reading a large set", members);
  for (SetScan& scan : scans) scan.request(source, progress);
  RANKD_TRY(source.drain());
  std::vector<SortedSet> sets;
  for (SetScan& scan : scans) {
    while (!scan.finished()) {
      scan.request(source, progress);
      RANKD_TRY(source.drain());
    }
    auto set = scan.take();
    RANKD_TRY(set);
    sets.push_back(std::move(*set));
  }
  return sets;
}

Status count_members(Connection& source, std::span<ListedSet> sets) {
  std::optional<Error> refusal;
  for (ListedSet& set : sets) {
    source.send({"ZCARD", set.key}, [&](const Reply& reply) {
      set.members = reply.integer();
      if (reply.is_error() && !reply.text().starts_with("WRONGTYPE")) {
        refusal = fail("cannot read {}: {}", quote(set.key), reply.text());
      }
    });
  }
  RANKD_TRY(source.drain());
  if (refusal) return *refusal;
  return {};
}

}  // namespace rankd::rankctl
