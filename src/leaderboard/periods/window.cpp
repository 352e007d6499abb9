#include "rankd/leaderboard/periods/window.h"

namespace rankd::leaderboard {
namespace {

using ranking::Entry;

// Folding this many buckets costs about as much as moving an entry.
constexpr size_t kBucketsPerStep = 64;

// The key in Trail::metas of metadata that belongs to no bucket.
constexpr int64_t kPinned = INT64_MIN;

// Buckets fit in 31 bits. The hash below them keeps the many members of one bucket from tying.
constexpr int64_t kTurnsPerBucket = int64_t{1} << 32;
int64_t turn(int64_t bucket, std::string_view member) {
  return bucket * kTurnsPerBucket + ranking::Hash(member).shuffle();
}

std::optional<std::string_view> text_if_any(const std::string* text) {
  return text != nullptr ? std::optional<std::string_view>(*text) : std::nullopt;
}

}  // namespace

size_t Window::Trail::bytes() const {
  constexpr size_t kMapNode = 80;
  size_t total = sizeof *this + words.capacity() * sizeof(ranking::Word);
  if (metas) {
    for (const auto& [bucket, text] : *metas) total += kMapNode + text.capacity();
  }
  return total;
}

const std::string* Window::Trail::meta(int64_t bucket) const {
  if (!metas) return nullptr;
  const auto found = metas->find(bucket);
  return found != metas->end() ? &found->second : nullptr;
}

Window::Window(uint8_t kind, const ranking::Schema& schema, ranking::Mode mode, int length)
    : board_(schema),
      mode_(std::move(mode)),
      kind_(kind),
      length_(length),
      bucket_words_(schema.fields().size() + 2) {}

int64_t Window::number_at(const Trail& trail, size_t position) const {
  return static_cast<int64_t>(trail.words[position * bucket_words_]);
}

Window::Bucket Window::bucket_at(const Trail& trail, size_t position) const {
  const auto words = ranking::WordSpan(trail.words).subspan(position * bucket_words_, bucket_words_);
  const int64_t number = number_at(trail, position);
  return {number,
          {ranking::Score(words.subspan(1, bucket_words_ - 2)), static_cast<Nanos>(words.back())},
          text_if_any(trail.meta(number))};
}

size_t Window::position_from(const Trail& trail, int64_t bucket) const {
  size_t low = 0;
  for (size_t high = count(trail); low < high;) {
    const size_t middle = (low + high) / 2;
    if (number_at(trail, middle) < bucket) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
}

bool Window::fold(std::optional<Folded>& folded, ranking::WordSpan score, Nanos time) const {
  if (!folded) {
    folded = Folded{{ranking::Score(score), time}};
    return true;
  }
  const auto effect = mode_.apply(board_.schema(), folded->entry, score, time);
  if (effect.overflow) folded->overflow = effect.overflow;
  return std::is_neq(effect.order);
}

void Window::fold_range(std::optional<Folded>& folded, const Trail& trail, int64_t first,
                        int64_t last) const {
  std::optional<size_t> decisive;
  for (size_t position = position_from(trail, first), end = position_from(trail, last + 1); position < end;
       ++position) {
    const ranking::Word* const words = &trail.words[position * bucket_words_];
    if (fold(folded, {words + 1, bucket_words_ - 2}, static_cast<Nanos>(words[bucket_words_ - 1])))
      decisive = position;
  }
  if (decisive) folded->meta = trail.meta(number_at(trail, *decisive));
}

const std::string* Window::shown_meta(const Trail& trail, int64_t last) const {
  std::optional<Folded> folded;
  fold_range(folded, trail, last - length_ + 1, last);
  return folded ? folded->meta : nullptr;
}

std::vector<Window::Bucket> Window::buckets(std::string_view member) const {
  std::vector<Bucket> found;
  const Trail* const trail = trails_.find(member);
  if (trail == nullptr) return found;
  for (size_t position = position_from(*trail, current_ - length_ + 1); position < count(*trail);
       ++position) {
    found.push_back(bucket_at(*trail, position));
  }
  return found;
}

std::optional<Window::Bucket> Window::bucket(std::string_view member, int64_t number) const {
  const Trail* const trail = trails_.find(member);
  if (trail == nullptr) return std::nullopt;
  const size_t position = position_from(*trail, number);
  if (position == count(*trail) || number_at(*trail, position) != number) return std::nullopt;
  return bucket_at(*trail, position);
}

std::optional<std::string_view> Window::pinned_meta(std::string_view member) const {
  const Trail* const trail = trails_.find(member);
  return trail != nullptr ? text_if_any(trail->meta(kPinned)) : std::nullopt;
}

Window::Folded Window::preview(std::string_view member, int64_t bucket, const Entry& entry) const {
  const Trail* const trail = trails_.find(member);
  const int64_t last = std::max(bucket, current_);
  std::optional<Folded> folded;
  if (trail != nullptr) fold_range(folded, *trail, last - length_ + 1, bucket - 1);
  if (folded) folded->overflow.reset();  // an overflow in earlier buckets is not this write's doing
  fold(folded, entry.score, entry.time);
  if (trail != nullptr) fold_range(folded, *trail, bucket + 1, last);
  return *folded;
}

void Window::put(std::string_view member, const Bucket& written, bool restoring) {
  const auto& [bucket, entry, meta] = written;
  Trail* trail = trails_.find(member);
  if (trail != nullptr) {
    // On replay, the member may have left the window since it was last refreshed.
    drop_departed(*trail);
    trail_bytes_ -= trail->bytes();
    if (trail->words.empty()) trail->metas.reset();
  } else {
    trail = &trails_.insert(member, turn(bucket + length_, member), std::make_unique<Trail>());
  }
  const size_t position = position_from(*trail, bucket);
  auto words = trail->words.begin() + static_cast<ptrdiff_t>(position * bucket_words_);
  if (position == count(*trail) || number_at(*trail, position) != bucket) {
    words = trail->words.insert(words, bucket_words_, static_cast<ranking::Word>(bucket));
  }
  *std::copy(entry.score.begin(), entry.score.end(), words + 1) = static_cast<ranking::Word>(entry.time);
  if (meta) {
    if (!trail->metas) trail->metas = std::make_unique<std::map<int64_t, std::string>>();
    const bool best = mode_ == ranking::Mode::kBest;
    if (best) (*trail->metas)[bucket] = *meta;
    if (!best || (!restoring && shown_meta(*trail, std::max(bucket, current_)) == trail->meta(bucket)))
      (*trail->metas)[kPinned] = *meta;
  }
  trail_bytes_ += trail->bytes();
  if (restoring) trails_.reorder(member, turn(current_, member));
}

bool Window::pin_meta(std::string_view member, std::string_view meta) {
  Trail* const trail = trails_.find(member);
  if (trail == nullptr) return false;
  trail_bytes_ -= trail->bytes();
  if (!trail->metas) trail->metas = std::make_unique<std::map<int64_t, std::string>>();
  const std::string* const shown = shown_meta(*trail, current_);
  std::erase_if(*trail->metas, [&](const auto& own) { return &own.second == shown; });
  (*trail->metas)[kPinned] = meta;
  trail_bytes_ += trail->bytes();
  return true;
}

ranking::Cursor Window::overdue() const { return trails_.due((current_ + 1) * kTurnsPerBucket - 1); }

bool Window::is_overdue(ranking::Cursor member) const {
  return ranking::NameMap<Trail>::order(member) < (current_ + 1) * kTurnsPerBucket;
}

int64_t Window::refresh(std::string_view member, bool hidden, const Feed& feed) {
  Trail& trail = *trails_.find(member);
  drop_departed(trail);
  if (trail.words.empty()) {
    erase(member, feed);
    return feed.steps_per_entry();
  }

  int64_t due = number_at(trail, 0) + length_;
  if (const size_t future = position_from(trail, current_ + 1); future < count(trail)) {
    due = std::min(due, number_at(trail, future));
  }
  trails_.reorder(member, turn(due, member));

  std::optional<Folded> folded;
  fold_range(folded, trail, INT64_MIN, current_);
  writer(feed).update(member, folded ? std::optional(folded->entry) : std::nullopt, hidden);
  const auto meta = text_if_any(folded && folded->meta != nullptr ? folded->meta : trail.meta(kPinned));
  if (meta != text_if_any(board_.meta(member))) writer(feed).set_meta(member, meta);
  return feed.steps_per_entry() + static_cast<int64_t>(count(trail) / kBucketsPerStep);
}

void Window::drop_departed(Trail& trail) {
  if (trail.words.empty() || !has_left(number_at(trail, 0))) return;
  trail_bytes_ -= trail.bytes();
  const int64_t oldest = current_ - length_ + 1;
  auto& words = trail.words;
  words.erase(words.begin(),
              words.begin() + static_cast<ptrdiff_t>(position_from(trail, oldest) * bucket_words_));
  if (words.size() < words.capacity() / 2) words.shrink_to_fit();
  if (trail.metas) trail.metas->erase(trail.metas->upper_bound(kPinned), trail.metas->lower_bound(oldest));
  trail_bytes_ += trail.bytes();
}

void Window::erase(std::string_view member, const Feed& feed) {
  if (const auto trail = trails_.take(member)) trail_bytes_ -= trail->bytes();
  writer(feed).erase(member);
}

// The new name is made overdue, since it has another turn in the queue.
void Window::rename(std::string_view member, std::string_view name, const Feed& feed) {
  auto trail = trails_.take(member);
  if (!trail) return;
  erase(name, feed);
  trails_.insert(name, turn(current_, name), std::move(trail));
  writer(feed).rename(member, name);
}

Status Window::describe(uint8_t kind, std::string_view member, std::span<const Bucket> buckets,
                        std::optional<std::string_view> pinned_meta, const Emit& emit) {
  const auto restore = [&](const Bucket& bucket) {
    return emit(change::Restore{{{kind, bucket.number}, member, bucket.entry, bucket.meta}});
  };
  // Pinning needs a trail, and wipes a bucket's own metadata, so it comes between two restores. It uses
  // the newest bucket, which is the last to leave.
  if (pinned_meta && !buckets.empty()) {
    RANKD_TRY(restore(buckets.back()));
    RANKD_TRY(emit(change::SetMeta{{kind}, member, *pinned_meta}));
  }
  for (const Bucket& bucket : buckets) RANKD_TRY(restore(bucket));
  return {};
}

}  // namespace rankd::leaderboard
