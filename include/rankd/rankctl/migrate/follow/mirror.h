#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "rankd/rankctl/migrate/key_copy.h"
#include "rankd/ranking/index.h"

namespace rankd::rankctl {

// The arguments of a command that come after its key.
using Arguments = std::span<const std::string_view>;

// A sorted set just as the source has it: doubles, with ties in name order.
//
// A replication stream says `ZPOPMIN` and not who was popped. rankd cannot work that out, since its ties
// go by time, and its board may hide members, drop them under a CAP or have their scores in parts. So each
// command is run here, and rankd is told only which members changed.
class Mirror {
 public:
  class Listener {
   public:
    virtual void score_changed(std::string_view member, double score) = 0;
    virtual void member_removed(std::string_view member) = 0;

   protected:
    ~Listener() = default;
  };

  Mirror() = default;
  explicit Mirror(const KeyCopy& copy);

  bool empty() const { return index_.empty(); }
  // Appends the members and scores to `copy`, best first.
  void copy_to(KeyCopy& copy) const;
  // Takes on the members and scores of `copy`.
  void become(const KeyCopy& copy, Listener& listener);

  // These run the commands of Redis. Each returns false if it cannot tell what the source did, and may have
  // been applied in part.
  bool zadd(Arguments arguments, Listener& listener);
  bool zincrby(Arguments arguments, Listener& listener);
  bool zrem(Arguments arguments, Listener& listener);
  bool zpopmin(Arguments arguments, Listener& listener);
  bool zpopmax(Arguments arguments, Listener& listener);
  bool zremrangebyrank(Arguments arguments, Listener& listener);
  bool zremrangebyscore(Arguments arguments, Listener& listener);
  bool zremrangebylex(Arguments arguments, Listener& listener);

 private:
  struct Conditions;

  bool write(std::string_view member, std::string_view number, const Conditions& conditions,
             Listener& listener);
  void remove(ranking::Range positions, Listener& listener);
  std::optional<size_t> count_to_pop(Arguments arguments) const;
  std::optional<size_t> score_position(std::string_view bound, bool upper) const;
  std::optional<size_t> name_position(std::string_view bound, bool upper) const;

  ranking::Index index_{{.words = 1, .ordered = 1, .scored = 1}};
};

}  // namespace rankd::rankctl
