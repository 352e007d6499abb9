#pragma once

#include <set>
#include <string>
#include <vector>

#include "rankd/rankctl/migrate/copier.h"
#include "rankd/rankctl/migrate/follow/followed_keys.h"
#include "rankd/rankctl/migrate/summary.h"

namespace rankd::rankctl {

// The follower's side that faces rankd. It owns the picture of the source's keys, and carries out what
// that picture asks for.
class Applier final : Destination {
 public:
  Applier(const Move& move, Copier copier)
      : move_(move), copier_(std::move(copier)), keys_(move.selection, *this) {}

  FollowedKeys& keys() { return keys_; }

  // Makes rankd's keys the same as `copies`, which the source had at `offset`. `after_batch` is called
  // often, so that the source can be shown signs of life.
  Status load(std::vector<KeyCopy> copies, int64_t offset, CopySummary& summary,
              const std::function<void()>& after_batch);

  // Puts in the new keys, and waits until rankd has answered everything.
  Status settle();
  // Makes up for what the stream does not tell, once it has ended.
  Status finish();

  void warn_of_doubtful_scores() { copier_.scores().warn(); }
  // The keys that rankd has refused a write to, each of which has been named.
  size_t faulty_keys() const { return faulty_.size(); }

 private:
  void set_score(const Placement& placement, std::string_view member, double score) override;
  void remove_member(const Placement& placement, std::string_view member) override;
  void set_expiry(std::string_view key, std::optional<Millis> expires_at) override;
  void repeat(std::string_view key, Arguments command) override;
  void remove_key(std::string_view key) override;

  Status put_in(std::span<const KeyCopy> copies, Overwrite overwrite, CopySummary& summary,
                const std::function<void()>& after_batch);
  Status finish_writes();
  Overwrite overwrite_of_new_keys() const {
    return move_.replace ? Overwrite::kAnything : Overwrite::kEmptyBoards;
  }

  const Move& move_;
  Copier copier_;
  FollowedKeys keys_;
  std::set<std::string> faulty_;
};

}  // namespace rankd::rankctl
