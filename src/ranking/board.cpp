#include "rankd/ranking/board.h"

namespace rankd::ranking {
namespace {

size_t meta_bytes(const std::string& meta) {
  const bool on_heap = meta.capacity() > std::string().capacity();
  return sizeof(std::string) + (on_heap ? meta.capacity() + 1 : 0);
}

}  // namespace

size_t Board::bytes() const {
  if (!aside_) return ranked_.bytes();
  return ranked_.bytes() + sizeof(Aside) + aside_->hidden.bytes() + aside_->metadata.index().bytes() +
         aside_->metadata_bytes;
}

bool Board::update(std::string_view member, const Entry& entry, bool hidden) {
  const Lookup old = look_up(member);
  if (old.entry && schema_->entry(old.entry) == entry) return false;
  put(old, entry, hidden);
  return true;
}

bool Board::erase(std::string_view member) {
  set_meta(member, std::nullopt);
  return ranked_.erase(member) || (aside_ && aside_->hidden.erase(member));
}

bool Board::set_hidden(std::string_view member, bool hidden) {
  if (!hidden && !aside_) return false;
  Index& from = hidden ? ranked_ : aside_->hidden;
  const Cursor cursor = from.find(member);
  if (!cursor) return false;
  put(member, schema_->entry(cursor), hidden);
  from.erase(cursor);
  return true;
}

void Board::set_meta(std::string_view member, std::optional<std::string_view> meta) {
  if (aside_) {
    if (const auto old = aside_->metadata.take(member)) aside_->metadata_bytes -= meta_bytes(*old);
  }
  if (!meta) return;
  // Any order will do, and one without ties is the cheapest to insert in.
  const std::string& stored =
      aside().metadata.insert(member, Hash(member).shuffle(), std::make_unique<std::string>(*meta));
  aside_->metadata_bytes += meta_bytes(stored);
}

Board::Aside& Board::aside() {
  if (!aside_) aside_ = std::make_unique<Aside>(Aside{.hidden = Index(schema_->shape())});
  return *aside_;
}

}  // namespace rankd::ranking
