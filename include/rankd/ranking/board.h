#pragma once

#include <memory>
#include <optional>
#include <string>

#include "rankd/ranking/name_map.h"
#include "rankd/ranking/schema.h"

namespace rankd::ranking {

// Entries under one schema, with their metadata. A hidden entry is kept apart, so that nothing that
// reads `ranked()` has to know of it. The schema must outlive all use of the board.
class Board {
 public:
  explicit Board(const Schema& schema) : schema_(&schema), ranked_(schema.shape()) {}

  const Schema& schema() const { return *schema_; }
  const Index& ranked() const { return ranked_; }
  // Null unless something was hidden.
  const Index* hidden() const { return aside_ ? &aside_->hidden : nullptr; }
  // Null unless there was metadata.
  const NameMap<std::string>* metadata() const { return aside_ ? &aside_->metadata : nullptr; }

  bool empty() const { return ranked_.empty() && (!aside_ || aside_->hidden.empty()); }
  size_t bytes() const;

  // Ranked or hidden.
  Cursor find(std::string_view member) const {
    const Cursor entry = ranked_.find(member);
    return entry || !aside_ ? entry : aside_->hidden.find(member);
  }
  // The same, for a put() that follows.
  Lookup look_up(std::string_view member) const {
    Lookup lookup = ranked_.look_up(member);
    if (!lookup.entry && aside_) lookup.entry = aside_->hidden.find(member, lookup.hash);
    return lookup;
  }
  const std::string* meta(std::string_view member) const {
    return aside_ ? aside_->metadata.find(member) : nullptr;
  }

  // `hidden` must agree with the member's entry, if it has one. Returns whether it had none.
  bool put(std::string_view member, const Entry& entry, bool hidden = false) {
    return (hidden ? aside().hidden : ranked_).put(member, schema_->key(entry));
  }
  bool put(const Lookup& lookup, const Entry& entry, bool hidden) {
    if (hidden || (aside_ && !aside_->hidden.empty())) return put(lookup.member, entry, hidden);
    return ranked_.put(lookup, schema_->key(entry));
  }
  // As put(), unless the member has that very entry. Returns whether it had not.
  bool update(std::string_view member, const Entry& entry, bool hidden = false);
  // Takes the metadata too.
  bool erase(std::string_view member);
  // Returns whether there was an entry to move.
  bool set_hidden(std::string_view member, bool hidden);
  void set_meta(std::string_view member, std::optional<std::string_view> meta);

  Index::Appender appender(size_t expected) { return {ranked_, expected}; }

 private:
  struct Aside {
    Index hidden;
    NameMap<std::string> metadata;
    size_t metadata_bytes = 0;
  };

  Aside& aside();

  const Schema* schema_;
  Index ranked_;
  std::unique_ptr<Aside> aside_;
};

}  // namespace rankd::ranking
